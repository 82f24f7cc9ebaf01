package terminal

import (
	"fmt"
	"strings"
	"testing"
)

// writeTasks writes ../tasks/NN.md, titled "Task NN".
func (p pane) writeTasks(count int) {
	for number := 1; number <= count; number++ {
		p.Write(fmt.Sprintf("../tasks/%02d.md", number), fmt.Sprintf("Task %02d\n", number))
	}
}

func TestALongQueueIsShownWatchedAndStoppedFromAnotherWindow(t *testing.T) {
	p := openTaskPane(t, `on = [{ role = "code", run = "echo reading the handlers >&2; sleep 600" }]`)
	p.writeTasks(40)
	const view = `^40 tasks: 2 running, 38 to go.*\n(. \w{6} Task 0[12] +code reading the handlers.*\n){2}(.*queued.*\n)+ +and \d+ to go`
	p.run("twofold queue ../tasks/*.md --planner never")
	p.see(view)

	p.do("new-window", "sh")
	p.run("twofold watch")
	p.see(view)
	p.press("C-c")
	if screen := p.see(`The queue goes on`); strings.Contains(screen, "queued") {
		t.Errorf("the view did not make way:\n%s", screen)
	}
	p.run("twofold stop")
	p.see(`Stopped the queue`)

	p.do("last-window")
	p.see(`^Needs you \(2\)(.*\n)+Not started \(38\)\n.*Task 03; Task 04; Task 05; and 35 more(.*\n)+exit=130`)
}

func TestDecideAsksAboutEveryRunBeforeAnyGoesOn(t *testing.T) {
	p := openTaskPane(t, `finding = [{ title = "Races on the counter", verdict = "refute" }]`)
	p.writeTasks(2)
	p.run("twofold queue ../tasks/*.md --planner never --parallel 1 --no-merge")
	p.see(`^exit=3`)
	p.clear()
	calls := p.Read("../calls.log")

	p.run("twofold decide")
	p.see(`^Run 1 of 2 .* Task 02\nIssue 1`)
	p.press("2")
	p.see(`^Run 2 of 2 .* Task 01\nIssue 1`)
	if p.Read("../calls.log") != calls {
		t.Error("a run went on while a question was unasked")
	}
	p.press("d")
	if screen := p.see(`^exit=\d`); strings.Count(screen, "✓") != 2 || !strings.Contains(screen, "exit=0") {
		t.Errorf("the runs did not both end clean:\n%s", screen)
	}
}

func TestCtrlCAmongSeveralRunsKeepsAnAnswerThatWasTyped(t *testing.T) {
	p := openTaskPane(t, `on = [{ role = "code", status = "blocked", summary = "Is it net?" }]`)
	p.writeTasks(2)
	p.run("twofold queue ../tasks/*.md --planner never; twofold decide")
	p.see(`^Run 1 of 2`)
	p.press("a")
	p.enter("It is net")
	p.see(`^Run 2 of 2`)
	p.press("C-c")
	p.see(`text was not sent\n  cure: twofold revise \S+ -f(.*\n)+exit=130`)
}
