package session_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"

	"twofold/internal/agent"
	"twofold/internal/config"
	"twofold/internal/event"
	"twofold/internal/fault"
	"twofold/internal/git"
	"twofold/internal/protocol"
	"twofold/internal/result"
	"twofold/internal/session"
	"twofold/internal/store"
)

func ok(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// stub is an agent that charges $1 for a call, and notes when each began.
type stub struct {
	calls []time.Time
	fail  func(context.Context) error
}

func (a *stub) Inspect(context.Context, agent.Access) agent.Health { return agent.Health{} }

func (a *stub) Capabilities() agent.Capabilities { return agent.Capabilities{} }

func (a *stub) Call(ctx context.Context, _ agent.Request) (agent.Response, error) {
	a.calls = append(a.calls, time.Now())
	return agent.Response{Answer: []byte(`{"status": "done", "summary": "ok"}`), Usage: protocol.Usage{USD: 1}}, a.fail(ctx)
}

// world is a stored run with one agent.
type world struct {
	repo  git.Repo
	store store.Store
	agent *stub
}

func newWorld(t *testing.T, budget float64) world {
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	repo, err := git.Init(t.Context(), t.TempDir(), nil)
	ok(t, err)
	tree, err := repo.EmptyTree(t.Context())
	ok(t, err)
	base, err := repo.CommitTree(t.Context(), tree, "", "Start")
	ok(t, err)
	w := world{repo: repo, store: store.In(repo.CommonDir), agent: &stub{fail: func(context.Context) error { return nil }}}
	owner, err := w.store.Own(t.Context(), "run")
	ok(t, err)
	defer owner.Release()
	ok(t, owner.Save(&store.Run{
		Version: store.Version, ID: "run", Branch: "twofold/run", WorktreeRoot: t.TempDir(), CacheDir: filepath.Join(t.TempDir(), "cache"),
		Worktrees: []*store.Worktree{{Name: "run", Head: base}}, Config: config.Config{Budget: budget, CallTimeout: config.Duration{Duration: 30 * time.Minute}},
	}))
	return w
}

// process is one Twofold's hold on the run.
type process struct {
	*session.Session
	main  *session.Workspace
	waits []event.Waiting
}

// start takes the run over from the process before it, if there is one.
func (w world) start(t *testing.T, before *process) *process {
	if before != nil {
		before.Owner.Release()
	}
	owner, err := w.store.Own(t.Context(), "run")
	ok(t, err)
	t.Cleanup(owner.Release)
	run, err := owner.Read()
	ok(t, err)
	p := &process{}
	p.Session = &session.Session{Run: run, Repo: w.repo, Store: w.store, Owner: owner, Agents: map[string]agent.Agent{"stub": w.agent}, Emit: func(e event.Event) {
		if wait, is := e.(event.Waiting); is {
			p.waits = append(p.waits, wait)
		}
	}}
	p.main, err = p.Main(t.Context())
	ok(t, err)
	return p
}

func (p *process) call(ctx context.Context, key string) error {
	_, err := session.Call[protocol.WorkAnswer](ctx, p.Session, session.Ask{Key: key, Role: protocol.RoleCode, Seat: "stub", In: p.main})
	return err
}

func TestAUsageLimitIsShownAndWaitedOutAcrossARestart(t *testing.T) {
	w := newWorld(t, 0)
	first := w.start(t, nil)
	var reset time.Time
	synctest.Test(t, func(t *testing.T) {
		ok(t, first.call(t.Context(), "before"))
		reset = time.Now().Add(5 * time.Hour)
		w.agent.fail = func(context.Context) error {
			if time.Now().Before(reset) {
				return &agent.Error{Class: agent.Limited, Until: reset, Fault: fault.New(fault.Transient, "limit reached", "wait")}
			}
			return nil
		}
		ctx, stop := context.WithCancel(t.Context())
		time.AfterFunc(time.Hour, stop)
		if err := first.call(ctx, "limited"); !errors.Is(err, context.Canceled) {
			t.Errorf("the wait ended with %v", err)
		}
	})
	second := w.start(t, first)
	synctest.Test(t, func(t *testing.T) {
		ok(t, second.call(t.Context(), "before"))
		ok(t, second.call(t.Context(), "limited"))
	})
	for _, p := range []*process{first, second} {
		if len(p.waits) != 1 || !p.waits[0].Until.Equal(reset) || p.waits[0].Reason != "stub's usage limit" {
			t.Errorf("want one wait until %s, got %+v", reset, p.waits)
		}
	}
	if calls := w.agent.calls; len(calls) != 3 || calls[2].Before(reset) {
		t.Errorf("want two calls before %s and one after, got %v", reset, calls)
	}
}

func TestASilentAgentHasAllOfTheCallTimeout(t *testing.T) {
	w := newWorld(t, 0)
	p := w.start(t, nil)
	synctest.Test(t, func(t *testing.T) {
		silence := 29 * time.Minute
		w.agent.fail = func(ctx context.Context) error {
			select {
			case <-ctx.Done():
			case <-time.After(silence):
			}
			return ctx.Err()
		}
		ok(t, p.call(t.Context(), "slow"))
		silence = 31 * time.Minute
		if err := p.call(t.Context(), "too slow"); err == nil || fault.From(err).Kind != fault.Timeout || len(w.agent.calls) != 2 {
			t.Errorf("want a time-out and no retry, got %v after %d calls", err, len(w.agent.calls))
		}
	})
}

func TestFailedTriesCountAgainstTheBudget(t *testing.T) {
	w := newWorld(t, 2)
	w.agent.fail = func(context.Context) error {
		return &agent.Error{Class: agent.Transient, Fault: fault.New(fault.Transient, "overloaded", "wait")}
	}
	first := w.start(t, nil)
	synctest.Test(t, func(t *testing.T) {
		if stop, is := errors.AsType[*session.Stop](first.call(t.Context(), "code")); !is || stop.Outcome != result.Budget {
			t.Errorf("want a stop for the budget, got %v", stop)
		}
	})
	if spent := w.start(t, first).Run.Spent(); spent.USD != 2 || len(w.agent.calls) != 2 {
		t.Errorf("want two calls for $2, got %d for %v", len(w.agent.calls), spent)
	}
}

func TestAnAnswerStoredJustBeforeAKillIsUsedAndCountedOnce(t *testing.T) {
	w := newWorld(t, 0)
	ok(t, w.store.CallDir("run", "code").Finish(store.Receipt{Usage: protocol.Usage{USD: 3}, Answer: []byte(`{"status": "done", "summary": "ok"}`)}))
	var p *process
	for range 2 {
		p = w.start(t, p)
		ok(t, p.call(t.Context(), "code"))
		if spent := p.Run.Spent(); spent.USD != 3 || len(w.agent.calls) != 0 {
			t.Errorf("want no call and $3, got %d and %v", len(w.agent.calls), spent)
		}
	}
}
