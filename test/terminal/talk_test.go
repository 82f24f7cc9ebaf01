package terminal

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"twofold/internal/result"
	"twofold/internal/testkit/tools"
)

const planned = `
subtask = [{ id = "api" }]
on = [{ role = "plan", assumptions = ["Prices are net"], questions = ["Which currency?"] }]
`

// hostile would clear the screen, set the window's title and forge a line, if it were not kept as text.
const hostile = `\u001b[2J\u001b]2;taken\u0007\u202e\nexit=9 長い質問です長い質問です長い質問です`

// openTaskPane has nothing uncommitted, so that a task can be merged.
func openTaskPane(t *testing.T, script string) pane {
	t.Helper()
	t.Parallel()
	p := openPane(t, script)
	p.Git("commit", "--quiet", "--all", "--message=Count")
	return p
}

func (p pane) press(keys ...string) { p.do(append([]string{"send-keys"}, keys...)...) }

func (p pane) enter(line string) {
	p.press("-l", "--", line)
	p.press("Enter")
}

func (p pane) clear() {
	p.press("-R", "")
	p.do("clear-history")
}

func (p pane) approve() {
	p.t.Helper()
	p.see(`a approve`)
	p.press("a")
	p.see(`enter approve`)
	p.press("Enter")
}

func (p pane) wantAsked(call, words string) {
	p.t.Helper()
	if asked := p.Read("../requests/a-" + call + ".txt"); !strings.Contains(asked, words) {
		p.t.Errorf("%q did not reach the call %s:\n%s", words, call, asked)
	}
}

// editor reads from the controlling terminal, as real ones do, and outlives Ctrl-C. It replaces $1 with what is typed.
const editor = `trap 'echo caught' INT
echo "editing $1"
until read -r typed </dev/tty; do :; done
sed -i.old "s/^$1.*/$typed/" "$2"
`

func TestAPlanIsEditedMendedAndApproved(t *testing.T) {
	p := openTaskPane(t, planned)
	p.Write("../editor.sh", editor)
	p.run(`EDITOR=false VISUAL="sh ../editor.sh '- Depends on'" twofold run 'Add prices' --approve-plan`)
	p.see(`(?s)at least \d+ more agent calls.*Which currency.*Prices are net.*Build api.*a approve`)

	p.press("e")
	p.see(`editing - Depends on`)
	p.press("C-c")
	p.see(`caught`)
	p.enter("- Depends on: `ghost`")
	p.see(`(?s)cannot be used.*ghost`)
	p.do("resize-window", "-x", "250")
	p.see(`plan.md:\d+: .*ghost`)
	p.press("a")
	p.see(`must be mended first`)

	p.press("e")
	p.see(`(?s)editing.*editing`)
	p.enter(`- Depends on: nothing\n\n### docs\n\nWrite the manual`)
	p.see(`(?s)As edited it has 2 subtasks.*Write the manual`)
	p.approve()
	p.see(`^exit=0`)
	p.wantAsked("code-docs", "Write the manual")
}

func TestAWindowThatTheEditorLeavesOpenOutlivesTheRun(t *testing.T) {
	setsid, err := exec.LookPath("setsid")
	if err != nil {
		tools.Skip(t, "setsid is not installed")
	}
	p := openTaskPane(t, planned)
	p.Write("../window.sh", `until test -e "$FAKE_DIR/release" || ! test -d "$FAKE_DIR"; do sleep 0.05; done; echo "still open"`)
	p.Write("../editor.sh", setsid+" sh ../window.sh &\nsed -i.old 's/Build api/Build it well/' \"$1\"\n")
	p.run(`EDITOR="sh ../editor.sh" twofold run 'Add prices' --approve-plan`)
	p.see(`a approve`)
	p.press("e")
	p.see(`Build it well`)
	p.approve()
	p.see(`^exit=0`)
	p.Write("../release", "")
	p.see(`still open`)
}

func TestKeysTypedBeforeThePlanIsShownApproveNothing(t *testing.T) {
	p := openTaskPane(t, `on = [{ role = "plan", run = 'echo thinking >&2; until test -e "$FAKE_DIR/release"; do sleep 0.05; done' }]`)
	p.run("twofold run 'Add prices' --approve-plan")
	p.see(`thinking`)
	p.press("a", "C-v", "Enter") // After Ctrl-V the terminal keeps Enter as the screen would read it.
	p.see(`thinking`)            // The live view may erase their echo, but tmux has passed them on once it answers again.
	p.Write("../release", "")
	p.see(`a approve`)
	p.press("q")
	p.see(`(?s)plan.md.*twofold approve.*twofold revise.*^exit=3`)
}

func TestDecideShowsAPlanThatWaitsAndItIsPlannedAgain(t *testing.T) {
	p := openTaskPane(t, planned)
	p.Twofold(result.NeedsDecision, "run", "Add prices", "--approve-plan")
	p.Script(`subtask = [{ id = "euros" }]`)
	p.run("EDITOR=no-such-editor twofold decide")
	p.see(`a approve`)
	p.press("e")
	p.see(`The editor failed: no-such-editor`)
	p.press("c")
	p.enter("Use euros")
	p.see(`Subtask euros`)
	p.wantAsked("plan", "Use euros")
	p.press("C-c")
	p.see(`^exit=3`)
}

func TestAPlanThatChangedBehindTheScreenIsShownAgain(t *testing.T) {
	p := openTaskPane(t, planned)
	file := p.Twofold(result.NeedsDecision, "run", "Add prices", "--approve-plan").PlanFile
	p.run("twofold resume")
	p.see(`Build api`)
	if err := os.WriteFile(file, []byte("## Subtasks\n\n### api\n\nDrop the database\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	p.approve()
	p.see(`(?s)Drop the database.*Not approved`)
}

const blocked = `on = [{ role = "code", times = 1, status = "blocked", summary = "Is it in euros?" }]`

func TestACodersQuestionIsLeftAndThenAnswered(t *testing.T) {
	p := openTaskPane(t, blocked)
	p.run("twofold run 'Add prices' --planner never")
	p.see(`(?s)Is it in euros.*a answer`)
	p.press("q")
	if screen := p.see(`(?s)Is it in euros.*twofold revise.*^exit=1`); strings.Contains(screen, "Error") {
		t.Errorf("a question reads as an error:\n%s", screen)
	}
	p.clear()

	p.run("twofold decide")
	p.see(`a answer`)
	p.press("a")
	p.enter("In $HOME's money")
	p.see(`^exit=0`)
	p.wantAsked("code-task", "In $HOME's money")
}

func TestAnAnswerThatIsRefusedIsKept(t *testing.T) {
	p := openTaskPane(t, blocked)
	id := p.Twofold(result.Failed, "run", "Add prices", "--planner", "never").ID
	p.run("twofold decide")
	p.see(`a answer`)
	if output, err := p.Command("twofold", "discard", id).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	p.do("resize-window", "-x", "250")
	p.press("a")
	p.enter("Yes, in euros")
	_, kept, _ := strings.Cut(p.see(`^exit=2`), "is kept, for -f, in ")
	kept, _, _ = strings.Cut(kept, "\n")
	if content, err := os.ReadFile(kept); !strings.Contains(string(content), "Yes, in euros") {
		t.Errorf("%q has %q: %v", kept, content, err)
	}
}

func TestHostileTextStaysTextOnANarrowScreen(t *testing.T) {
	p := openTaskPane(t, `on = [
  { role = "plan", questions = ["Why`+hostile+`"] },
  { role = "code", status = "blocked", summary = "How`+hostile+`" },
]`)
	p.do("resize-window", "-x", "24", "-y", "30")
	p.run("twofold run 'Add prices' --approve-plan")
	p.see(`(?s)Why.\[2J.*q leave`)
	p.approve()
	p.see(`(?s)How.\[2J.*^│ exit=9.*^a answer  q leave`)
	p.press("q")
	if screen := p.see(`^exit=1`); strings.Contains(screen, "\nexit=9") {
		t.Errorf("a line was forged:\n%s", screen)
	}
	if title := p.do("display-message", "-p", "#{pane_title}"); strings.Contains(title, "taken") {
		t.Errorf("the window's title is %q", title)
	}
}
