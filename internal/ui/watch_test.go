package ui

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"testing"
	"time"

	"twofold/internal/event"
	"twofold/internal/issue"
	"twofold/internal/protocol"
	"twofold/internal/report/sample"
)

func after(seconds time.Duration) time.Time { return sample.Start.Add(seconds * time.Second) }

// midReview leaves a display with one job at work, one waiting and one silent.
func midReview(d runDisplay) {
	for _, e := range []event.Event{
		event.Started{Run: "r1", Title: "Add a limit", Spent: protocol.Usage{USD: 1}, Phases: []event.Phase{event.PhaseCode, event.PhaseReview, event.PhaseMerge}},
		event.Noted{Text: "no checks", Warning: true},
		event.Entered{Phase: event.PhaseReview, Round: 2},
		event.Began{Job: "a", Label: "review security", Agent: "claude:opus"},
		event.Began{Job: "b", Label: "review all", Agent: "codex"},
		event.Began{Job: "c", Label: "check: make"},
		event.Began{Job: "d", Label: "qa", Agent: "claude"},
		event.Progressed{Job: "a", Activity: "Read api/limit.go"},
		event.Waiting{Job: "b", Until: after(600), Reason: "usage limit"},
		event.Ended{Job: "d", Usage: protocol.Usage{USD: 0.25}},
		event.Settled{Issue: sample.Clean().Issues[0]},
	} {
		d.take(e, sample.Start)
	}
	d.take(event.Progressed{Job: "a", Tokens: 12000}, after(60))
}

func hostileEvents(d runDisplay) {
	words := sample.Hostile
	for _, e := range []event.Event{
		event.Started{Run: "r1", Title: words}, event.Noted{Text: words}, event.Settled{Issue: sample.QuestionSaying(words).Issue},
		event.Began{Job: "x", Label: words, Agent: words}, event.Progressed{Job: "x", Activity: words},
		event.Began{Job: "y", Label: words}, event.Waiting{Job: "y", Until: after(600), Reason: words},
		event.Began{Job: "z", Label: words}, event.Ended{Job: "z", Failure: words},
		event.Progressed{Job: "unknown"}, event.Waiting{Job: "unknown"}, event.Ended{Job: "unknown", Failure: words},
	} {
		d.take(e, sample.Start)
	}
}

func liveAt(screen size) *liveView { return &liveView{size: func() size { return screen }} }

func TestPlainLog(t *testing.T) {
	log := &plainLog{}
	midReview(log)
	want := `run r1: Add a limit
warning: no checks
== review, round 2
   started review security (claude:opus)
   started review all (codex)
   started check: make
   started qa (claude)
   review all (codex) waits until 10:10:00 UTC: usage limit
   finished qa (claude) in 0s, $0.25
   issue 1. [medium] The counts are never reset (api/limit.go:42): fixed
   review security (claude:opus) has run for 1m05s: Read api/limit.go
   check: make has run for 1m05s, quiet for 1m05s
`
	if got := log.output(after(65)); got != want {
		t.Errorf("got:\n%s", got)
	}
	if got := log.output(after(70)); got != "" {
		t.Errorf("said again at once:\n%s", got)
	}
	wantAll(t, log.output(after(630)), "review all (codex) has run for 10m30s, quiet for 30s")
}

func TestAnExcusedRedCheckIsNoError(t *testing.T) {
	for _, d := range []runDisplay{&plainLog{}, liveAt(size{100, 24})} {
		d.take(event.Began{Job: "p", Label: "check with the new test: make"}, sample.Start)
		d.take(event.Ended{Job: "p", Failure: "exit status 1", Excuse: "as a proof should be"}, after(2))
		got := d.output(after(2))
		wantAll(t, got, "finished check with the new test: make in 2s: red, as a proof should be")
		wantNone(t, got, "failed", "\x1b["+string(red)+"m")
	}
}

func TestPlainLogKeepsHostileTextInert(t *testing.T) {
	log := &plainLog{}
	hostileEvents(log)
	got := log.output(after(65))
	wantAll(t, got, "<script>")
	wantNone(t, got, "\x1b", "\a", "\r", "\u009b", "\u202e", "\n::", "\n  ::", "##[")
}

func TestLiveViewAt80Columns(t *testing.T) {
	view := liveAt(size{80, 24})
	midReview(view)
	want := `run r1: Add a limit
warning: no checks

code › [review] › merge
round 2 · 1m05s · $1.25
⠋ review security claude:opus  Read api/limit.go               12k tokens 1m05s
‖ review all      codex        usage limit                     resumes in 8m55s
⠋ check: make                                                 quiet 1m05s 1m05s

Issues: 1 fixed
  1 fixed          medium   The counts are never reset api/limit.go:42`
	if got := replay(t, view.output(after(65))); got != want {
		t.Errorf("got:\n%s", got)
	}
}

func TestAStoppedJobIsNoFailure(t *testing.T) {
	log, view := &plainLog{}, liveAt(size{80, 24})
	for _, d := range []runDisplay{log, view} {
		d.take(event.Began{Job: "s", Label: "setup: npm ci"}, sample.Start)
		d.take(event.Ended{Job: "s", Failure: event.Stopped}, after(62))
	}
	if got := log.final(); got != "   started setup: npm ci\n   stopped setup: npm ci after 1m02s\n" {
		t.Errorf("got:\n%s", got)
	}
	wantNone(t, view.final(), "npm ci")
}

func TestLiveViewLeavesOnlyNotesBehind(t *testing.T) {
	screen := size{80, 24}
	view := &liveView{size: func() size { return screen }}
	midReview(view)
	output := view.output(after(61))
	view.take(event.Ended{Job: "c", Failure: "exit 2"}, after(62))
	view.take(event.Progressed{Job: "b", Activity: "thinking"}, after(62))
	output += view.output(after(62))
	wantNone(t, replay(t, output), "resumes in")
	screen = size{40, 5}
	output += view.output(after(63))
	view.take(event.Noted{Text: "last word"}, after(64))
	output += view.final() + "summary"
	if got := replay(t, output); got != "run r1: Add a limit\nwarning: no checks\nfailed check: make after 1m02s: exit 2\nlast word\nsummary" {
		t.Errorf("got:\n%s", got)
	}
}

func TestLiveViewFitsEveryScreen(t *testing.T) {
	for _, screen := range screens {
		view := liveAt(screen)
		hostileEvents(view)
		midReview(view)
		shown(t, view.frame(screen, after(65)), size{screen.width - 1, screen.height - 1})
		wantNone(t, replay(t, view.output(after(65))), "\u202e")
	}
	view := liveAt(size{80, 5})
	midReview(view)
	wantAll(t, replay(t, view.output(after(65))), "review security", "2 more running")
}

func TestFindingsAreCountedByTheirLatestState(t *testing.T) {
	var pane findingsPane
	for n := range 3000 {
		pane.take(issue.Issue{ID: fmt.Sprint(n), State: issue.Open})
	}
	pane.take(issue.Issue{ID: "2999", State: issue.Fixed})
	got := shown(t, pane.view(50), size{80, recentFindings + 2})
	wantAll(t, got, "2999 open, 1 fixed", "\n2999 fixed")
	wantNone(t, got, "\n2999 open")
}

func TestAStalledReaderHoldsUpNoEventAndLosesNone(t *testing.T) {
	reader, writer := io.Pipe()
	sink, stop := Watch(Terminal{Err: writer})
	sink(event.Started{Run: "r1"})
	var senders sync.WaitGroup
	for range 4 {
		senders.Go(func() {
			for range 1000 {
				sink(event.Noted{Text: "note"})
			}
		})
	}
	senders.Wait()
	go func() {
		stop()
		stop()
		sink(event.Noted{Text: "too late"})
		writer.Close()
	}()
	if got, _ := io.ReadAll(reader); string(got) != "run r1\n"+strings.Repeat("note\n", 4000) {
		t.Errorf("got %d bytes: %.100q", len(got), got)
	}
}
