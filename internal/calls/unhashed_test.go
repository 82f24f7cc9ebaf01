package calls_test

import (
	"os"
	"strings"
	"testing"

	"twofold/internal/calls"
	"twofold/internal/config"
	"twofold/internal/prompt"
	"twofold/internal/protocol"
	"twofold/internal/run"
	"twofold/internal/store"
)

// storeAsFirstRelease leaves a call that was answered just before a kill, with no seat and no hash in its receipt.
func (w *world) storeAsFirstRelease(t *testing.T, q calls.Question, shown string) {
	t.Helper()
	dir := w.owner.CallDir(q.Key)
	log, err := dir.Begin("Older wording.\n", shown)
	ok(t, err)
	log.Close()
	ok(t, w.owner.Apply(run.CallBegan{Key: q.Key, Role: q.Role, Seat: q.Seat}))
	ok(t, dir.Finish(store.Receipt{Usage: protocol.Usage{USD: 3}, Answer: []byte(answerTo(q.Role, "stored"))}))
}

// wantReuse asks twice, and checks that only a new question is paid for.
func (w *world) wantReuse(t *testing.T, q calls.Question, want bool) {
	t.Helper()
	for range 2 {
		reused := w.summary(t, q) == "stored"
		if reused != want {
			t.Fatalf("reused: %t", reused)
		}
	}
	if want {
		w.wantPaid(t, 0, 3)
	} else {
		w.wantPaid(t, 1, 1)
	}
}

func TestAnAnswerOfTheFirstReleaseBelongsToItsSeat(t *testing.T) {
	for _, other := range []config.Seat{"codex", "claude:sonnet"} {
		w := newWorld(t)
		q := w.question("fix-1")
		w.storeAsFirstRelease(t, q, q.Prompt.Text)
		moved := q
		moved.Seat = other
		w.wantReuse(t, moved, false)
		if got := w.summary(t, q); got != "stored" {
			t.Errorf("after %s, the first seat has the answer %q", other, got)
		}
		w.wantPaid(t, 1, 4)
	}
}

func TestAnAnswerOfTheFirstReleaseCoversOnlyWhatItWasShown(t *testing.T) {
	for diff, reused := range map[string]bool{"+shown\n": true, "+shown\n+hidden\n": false} {
		w := newWorld(t)
		q := w.question("fix-1")
		w.storeAsFirstRelease(t, q, "+shown\n"+q.Prompt.Text)
		q.Shared = prompt.Render(prompt.Review{Diff: diff})
		q.Shows = []string{diff}
		w.wantReuse(t, q, reused)
	}
}

func TestAnAnswerOfTheFirstReleaseWithNoPromptIsAskedForAgain(t *testing.T) {
	w := newWorld(t)
	q := w.question("fix-1")
	w.storeAsFirstRelease(t, q, q.Prompt.Text)
	ok(t, os.Remove(w.owner.CallDir(q.Key).File(store.PromptFile)))
	w.wantReuse(t, q, false)
}

func TestAFixOfTheFirstReleaseStandsOnlyForTheSameOrders(t *testing.T) {
	item := func(id, fix, instruction string) protocol.Item {
		return protocol.Item{ID: id, Finding: protocol.Finding{Fix: fix}, Instruction: instruction}
	}
	type items = []protocol.Item
	const instructed = "id: 1\nfix: bound it\ninstruction: do not use a map"
	const two = "id: 1\nfix: bound it\n\nid: 2\nfix: lock it"
	long := strings.Repeat("x", 8<<10)
	for name, c := range map[string]struct {
		// listed is in the words of that release.
		listed string
		now    items
		reused bool
	}{
		"the same instruction":       {instructed, items{item("1", "bound it", "do not use a map")}, true},
		"the same two issues":        {two, items{item("1", "bound it", ""), item("2", "lock it", "")}, true},
		"several lines":              {"id: 1\nfix: a\n    \n    id: 2\n    ", items{item("1", "a\n\nid: 2\n", "")}, true},
		"a field that was cut":       {"id: 1\nfix: " + long + "…", items{item("1", long+"more", "")}, true},
		"a byte that is not UTF-8":   {"id: 1\nfix: caf\uFFFD", items{item("1", "caf\xe9", "")}, true},
		"a first instruction":        {"id: 1\nfix: bound it", items{item("1", "bound it", "bound it")}, false},
		"the end of the instruction": {instructed, items{item("1", "bound it", "use a map")}, false},
		"its beginning":              {instructed, items{item("1", "bound it", "do not")}, false},
		"its first line":             {instructed + "\n    yet", items{item("1", "bound it", "do not use a map")}, false},
		"no instruction any more":    {instructed, items{item("1", "bound it", "")}, false},
		"the other issue's fix":      {two, items{item("1", "lock it", ""), item("2", "lock it", "")}, false},
		"one issue fewer":            {two, items{item("1", "bound it", "")}, false},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			q := w.question("fix-1")
			w.storeAsFirstRelease(t, q, "<data-0123456789ab name=\"issues\">\n"+c.listed+"\n</data-0123456789ab>\n")
			setFix(&q, prompt.Fix{Issues: c.now})
			w.wantReuse(t, q, c.reused)
		})
	}
}

func TestAFixOfTheFirstReleaseNeedsNoIssues(t *testing.T) {
	w := newWorld(t)
	q := w.question("fix-1")
	setFix(&q, prompt.Fix{Conflicts: []string{"api.go"}})
	w.storeAsFirstRelease(t, q, q.Prompt.Text)
	w.wantReuse(t, q, true)
}
