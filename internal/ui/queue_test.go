package ui

import (
	"fmt"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"twofold/internal/event"
	"twofold/internal/protocol"
	"twofold/internal/report/sample"
	"twofold/internal/result"
)

func numberedTitles(count int) (titles []string) {
	for number := range count {
		titles = append(titles, fmt.Sprintf("Task %d", number+1))
	}
	return titles
}

// midQueue leaves the first task stopped, the next done up to the two that run, and the rest to go.
func midQueue(d queueDisplay, firstRunning int) {
	for index := range firstRunning + 2 {
		d.take(index, event.Started{Run: fmt.Sprintf("%06d-task", index+1), Spent: protocol.Usage{USD: 1}}, sample.Start)
		d.take(index, event.Noted{Text: "no checks", Warning: true}, sample.Start)
		d.take(index, event.Entered{Phase: event.PhaseCode}, sample.Start)
		d.take(index, event.Began{Job: "a", Label: "code api"}, after(60))
	}
	d.take(0, event.Finished{Outcome: result.NeedsDecision, Reason: "Decide."}, after(61))
	for index := 1; index < firstRunning; index++ {
		d.take(index, event.Finished{Outcome: result.Clean}, after(62))
	}
	d.take(firstRunning, event.Waiting{Job: "a", Until: after(600), Reason: "usage limit"}, after(62))
	d.take(firstRunning, event.Progressed{Job: "a", Activity: "from before the wait"}, after(61))
}

func TestALongQueueGivesItsRoomToWhatRunsAndWhatHasStopped(t *testing.T) {
	view := newQueueView(numberedTitles(1000), nil)
	midQueue(view, 500)
	want := `1000 tasks: 2 running, 1 stopped, 499 done, 498 to go           1m05s · $502.00
‖ 000501 Task 501  resumes in 8m55s usage limit                   1m05s   $1.00
⠋ 000502 Task 502  code api                                       1m05s   $1.00
! 000001 Task 1    needs-decision Decide.                         1m01s   $1.00
✓ 000002 Task 2    clean                                          1m02s   $1.00
  and 498 done, 498 to go`
	if got := ansi.Strip(strings.Join(view.frame(size{80, 7}, after(65)), "\n")); got != want {
		t.Errorf("got:\n%s", got)
	}
	if kept := view.region.kept; len(kept) != 1 {
		t.Errorf("one warning was kept %d times", len(kept))
	}
}

func TestAQueueFitsAnyScreenAndItsTextStaysText(t *testing.T) {
	words := sample.Hostile
	view := newQueueView([]string{words, words, words}, nil)
	for index := range 2 {
		view.take(index, event.Started{Run: words}, sample.Start)
		view.take(index, event.Entered{Phase: event.Phase(words)}, sample.Start)
		view.take(index, event.Noted{Text: words}, sample.Start)
	}
	view.take(1, event.Finished{Outcome: result.Outcome(words), Reason: words}, sample.Start)
	for _, screen := range []size{{1, 1}, {10, 2}, {30, 4}, {200, 50}} {
		lines := view.frame(screen, after(1))
		if len(lines) >= screen.height {
			t.Errorf("%v has %d lines", screen, len(lines))
		}
		for _, line := range lines {
			if ansi.StringWidth(line) >= screen.width || strings.ContainsAny(line, "\n\r\a") || strings.Contains(line, "\x1b]") {
				t.Errorf("%v has the line %q", screen, line)
			}
		}
	}
}

func TestEveryPlainLineOfAQueueSaysWhoseItIs(t *testing.T) {
	log := newQueueLog(numberedTitles(3))
	log.take(1, event.Started{Run: "r2", Title: "Task 2"}, sample.Start)
	log.take(1, event.Noted{Text: "two\nlines"}, sample.Start)
	log.take(1, event.Began{Job: "a", Label: "qa"}, sample.Start)
	log.take(2, event.Started{}, sample.Start)
	log.take(2, event.Finished{Outcome: result.Budget, Reason: "Spent."}, sample.Start)
	want := `[2/3] run r2: Task 2
[2/3] two
[2/3]   │ lines
[2/3]    started qa
[3/3] task: Task 3
[3/3] == budget: Spent.
[2/3]    qa has run for 1m05s, quiet for 1m05s
`
	if got := log.output(after(65)); got != want {
		t.Errorf("got:\n%s", got)
	}
}
