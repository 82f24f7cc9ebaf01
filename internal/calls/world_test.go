package calls_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"twofold/internal/agent"
	"twofold/internal/agent/redact"
	"twofold/internal/calls"
	"twofold/internal/config"
	"twofold/internal/event"
	"twofold/internal/git"
	"twofold/internal/prompt"
	"twofold/internal/protocol"
	"twofold/internal/run"
	"twofold/internal/store"
)

const secret = "dummy-key-0123456789"

func ok(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// stub is an agent that charges $1 for a call. Unless it is given answers, its summary says which call that was.
type stub struct {
	began    []time.Time
	requests []agent.Request
	answers  []string
	fail     func(context.Context) error
	confined bool
}

func (a *stub) Inspect(context.Context, agent.Access, agent.Repository) agent.Health {
	return agent.Health{}
}

func (a *stub) Capabilities() agent.Capabilities { return agent.Capabilities{Confined: a.confined} }

func (a *stub) Call(ctx context.Context, request agent.Request) (agent.Response, error) {
	a.began = append(a.began, time.Now())
	a.requests = append(a.requests, request)
	answer := answerTo(request.Role, fmt.Sprint("call ", len(a.began)))
	if len(a.answers) > 0 {
		answer = a.answers[0]
		a.answers = a.answers[1:]
	}
	return agent.Response{Answer: []byte(answer), Usage: protocol.Usage{USD: 1}}, a.fail(ctx)
}

func answerTo(role protocol.Role, summary string) string {
	if role == protocol.RoleQA {
		return fmt.Sprintf(`{"status": "PASS", "issues": [], "summary": %q}`, summary)
	}
	return fmt.Sprintf(`{"status": "done", "summary": %q}`, summary)
}

// place is a worktree with no files behind it.
type place struct {
	dir               string
	losses            int
	changed, setAside []string
}

func (p *place) Dir() string { return p.dir }

func (p *place) Losses() int { return p.losses }

func (p *place) Lend(_ context.Context, _ agent.Access, call func([]string) error) error {
	return call(nil)
}

func (p *place) Disturbed(ctx context.Context) (bool, []string, error) {
	return len(p.changed) > 0, p.changed, ctx.Err()
}

func (p *place) SetAside(ctx context.Context, _ string) (string, error) {
	p.setAside = p.changed
	p.changed = nil
	return "kept.patch", ctx.Err()
}

// world is a stored task and the process that holds it. One stub stands behind both claude and codex.
type world struct {
	store  store.Store
	agent  *stub
	place  *place
	owner  *store.Owner
	caller *calls.Caller
	// waits are those that this process has shown.
	waits []event.Waiting
}

func newWorld(t *testing.T) *world {
	return newWorldWithTask(t, "Build it")
}

func newWorldWithTask(t *testing.T, task string) *world {
	w := &world{store: store.In(t.TempDir()), agent: &stub{fail: func(context.Context) error { return nil }}, place: &place{dir: "/worktree"}}
	started, err := run.OfTask(run.TaskOrder{Text: task, Into: "main"}, task, git.ID(strings.Repeat("1", 40))).After(
		run.Configured{Config: config.Default()},
		run.Started{ID: "a1", Checkout: "/project", WorktreeRoot: t.TempDir(), CacheDir: t.TempDir()},
	)
	ok(t, err)
	w.own(t)
	ok(t, w.owner.Create(started))
	return w
}

func (w *world) own(t *testing.T) {
	owner, err := w.store.Own(t.Context(), "a1")
	ok(t, err)
	t.Cleanup(owner.Release)
	owner.Watch(func(happened event.Event) {
		if wait, is := happened.(event.Waiting); is {
			w.waits = append(w.waits, wait)
		}
	})
	w.owner = owner
	w.waits = nil
	w.caller = &calls.Caller{
		Journal: owner,
		Agents:  map[string]agent.Agent{"claude": w.agent, "codex": w.agent},
		Secrets: redact.New([]string{"API_KEY=" + secret}),
	}
}

// restart has a new process take the run over.
func (w *world) restart(t *testing.T) {
	w.owner.Release()
	w.own(t)
	ok(t, w.owner.Read())
}

// question is for a fixer with one issue.
func (w *world) question(key string) calls.Question {
	q := calls.Question{Key: key, Label: key, Role: protocol.RoleFix, Seat: "claude:opus", In: w.place}
	setFix(&q, prompt.Fix{Issues: issueWith("")})
	return q
}

func issueWith(instruction string) []protocol.Item {
	return []protocol.Item{{ID: "1", Finding: protocol.Finding{Title: "No bound", Fix: "bound it"}, Instruction: instruction}}
}

func setFix(q *calls.Question, fix prompt.Fix) {
	q.Prompt = prompt.Render(fix)
	q.Input.Findings = fix.Issues
}

func (w *world) call(ctx context.Context, key string) error {
	_, err := w.caller.Work(ctx, w.question(key))
	return err
}

// summary asks, and returns the summary of the answer.
func (w *world) summary(t *testing.T, q calls.Question) string {
	t.Helper()
	answer, err := w.caller.Work(t.Context(), q)
	ok(t, err)
	return answer.Summary
}

func (w *world) wantPaid(t *testing.T, count int, usd float64) {
	t.Helper()
	if spent := w.owner.Run().Spent().USD; len(w.agent.began) != count || spent != usd {
		t.Errorf("got %d calls and $%g, want %d and $%g", len(w.agent.began), spent, count, usd)
	}
}
