package calls_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"twofold/internal/calls"
	"twofold/internal/config"
	"twofold/internal/fault"
	"twofold/internal/protocol"
)

// askQA makes a call that may not write.
func (w *world) askQA(ctx context.Context, seat config.Seat) error {
	name := "qa-" + string(seat)
	_, err := w.caller.QA(ctx, calls.Question{Key: name, Label: name, Role: protocol.RoleQA, Seat: seat, In: w.place})
	return err
}

// readOnly asks claude and codex, while someone changes these files.
func (w *world) readOnly(ctx context.Context, changed ...string) error {
	return w.caller.ReadOnly(ctx, w.place, func() error {
		w.place.changed = changed
		return errors.Join(w.askQA(ctx, "claude"), w.askQA(ctx, "codex"))
	})
}

func TestReadOnlyKeepsTheAnswersFromAnUntouchedWorktree(t *testing.T) {
	w := newWorld(t)
	ok(t, w.readOnly(t.Context()))
	ok(t, w.readOnly(t.Context()))
	w.wantPaid(t, 2, 2)
}

func TestAChangedWorktreeVoidsOnlyTheAnswersOfUnconfinedAgents(t *testing.T) {
	w := newWorld(t)
	confined := &stub{confined: true, fail: w.agent.fail}
	w.caller.Agents["codex"] = confined
	err := w.readOnly(t.Context(), "api.go")
	if err == nil || fault.From(err).Kind != fault.Agent || len(w.place.setAside) != 1 {
		t.Fatalf("got %v, and set aside %v", err, w.place.setAside)
	}
	for _, part := range []string{"(qa-claude)", "api.go", "kept.patch"} {
		if !strings.Contains(err.Error(), part) {
			t.Errorf("no %s in %q", part, err)
		}
	}
	ok(t, w.readOnly(t.Context()))
	w.wantPaid(t, 2, 3)
	if len(confined.began) != 1 {
		t.Errorf("the confined agent was called %d times", len(confined.began))
	}
}

func TestAChangeBesideConfinedAgentsIsSetAsideAndCostsNothing(t *testing.T) {
	w := newWorld(t)
	w.agent.confined = true
	ok(t, w.readOnly(t.Context(), "api.go"))
	if len(w.place.setAside) != 1 {
		t.Error("the change was not set aside")
	}
	ok(t, w.readOnly(t.Context()))
	w.wantPaid(t, 2, 2)
}

func TestReadOnlyLooksEvenAfterAnInterrupt(t *testing.T) {
	w := newWorld(t)
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	w.agent.fail = func(context.Context) error {
		interrupt()
		return nil
	}
	if err := w.readOnly(ctx, "api.go"); err == nil || fault.From(err).Kind != fault.Agent || len(w.place.setAside) != 1 {
		t.Errorf("got %v, and set aside %v", err, w.place.setAside)
	}
}

func TestReadOnlyLeavesAWorktreeWithNoReaderAlone(t *testing.T) {
	w := newWorld(t)
	other := &place{dir: "/other", changed: []string{"api.go"}}
	failure := errors.New("broken")
	err := w.caller.ReadOnly(t.Context(), other, func() error {
		ok(t, w.askQA(t.Context(), "claude"))
		writer := w.question("fix-1")
		writer.In = other
		w.summary(t, writer)
		return failure
	})
	if !errors.Is(err, failure) || other.setAside != nil {
		t.Errorf("got %v, and set aside %v", err, other.setAside)
	}
}
