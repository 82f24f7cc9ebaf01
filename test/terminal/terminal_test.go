// Package terminal drives the built binary in tmux, as a person would.
package terminal

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"twofold/internal/result"
	"twofold/internal/testkit/rig"
	"twofold/internal/testkit/tools"
)

var bin string

func TestMain(m *testing.M) { os.Exit(rig.Main(&bin, m.Run)) }

// pane is a shell in a tmux server of the test's own, 80 columns wide.
type pane struct {
	*rig.World
	t            *testing.T
	tmux, socket string
}

func openPane(t *testing.T, script string) pane {
	t.Helper()
	tmux, err := exec.LookPath("tmux")
	if err != nil {
		tools.Skip(t, "tmux is not installed")
	}
	// A socket's path must be short.
	dir, err := os.MkdirTemp("/tmp", "tf")
	if err != nil {
		t.Fatal(err)
	}
	p := pane{World: rig.NewWorld(t, bin, map[string]string{"main.go": "package main\n"}), t: t, tmux: tmux, socket: filepath.Join(dir, "tmux")}
	p.Write("main.go", "package main\n\nvar counter int\n")
	p.Script(script)
	p.do("new-session", "-d", "-x", "80", "-y", "24", "sh")
	t.Cleanup(func() {
		p.do("kill-server")
		_ = os.RemoveAll(dir)
	})
	return p
}

func (p pane) do(args ...string) string {
	p.t.Helper()
	command := exec.Command(p.tmux, append([]string{"-u", "-f", os.DevNull, "-S", p.socket}, args...)...)
	command.Dir, command.Env = p.Repo, append([]string{"LANG=C.UTF-8", "SHELL=/bin/sh"}, p.Env...)
	output, err := command.CombinedOutput()
	if err != nil {
		p.t.Fatalf("tmux %v: %v\n%s", args, err, output)
	}
	return string(output)
}

func (p pane) run(command string) { p.do("send-keys", command+`; echo "exit=$?"`, "Enter") }

// see waits until the screen and its scrollback match, and returns them.
func (p pane) see(pattern string) (screen string) {
	p.t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		if screen = p.do("capture-pane", "-p", "-S", "-"); regexp.MustCompile("(?m)" + pattern).MatchString(screen) {
			return screen
		}
	}
	p.t.Fatalf("the screen never showed %q:\n%s", pattern, screen)
	return ""
}

const dispute = "[[finding]]\ntitle = \"Races on the counter\"\nline = 3\nverdict = \"refute\"\n"

func TestADisagreementIsDecidedWithOneKeyAndTheRunGoesOn(t *testing.T) {
	p := openPane(t, dispute)
	p.run("twofold review")
	screen := p.see(`verdict of a.*detail of Races`)
	if !strings.Contains(screen, "var counter int") {
		t.Errorf("the screen lacks the code:\n%s", screen)
	}
	p.do("send-keys", "2")
	if screen = p.see(`^exit=\d`); !strings.Contains(screen, "✓ clean") || !strings.Contains(screen, "exit=0") {
		t.Errorf("the run did not end clean:\n%s", screen)
	}
	if !strings.Contains(p.Read("main.go"), "fixed: Races on the counter") {
		t.Error("the fix did not come back")
	}
}

func TestAQuestionLeftForLaterIsAskedAgainByDecide(t *testing.T) {
	p := openPane(t, dispute)
	p.run("twofold review")
	p.see(`verdict of a.*detail of Races`)
	p.do("send-keys", "l")
	p.see(`^exit=3`)
	p.clear()

	p.run("twofold decide")
	p.see(`verdict of a.*detail of Races`)
	p.do("send-keys", "i")
	p.do("send-keys", "-l", "use an atomic")
	p.do("send-keys", "Enter")
	p.see(`^exit=0`)
	if !strings.Contains(p.Read("main.go"), "use an atomic") {
		t.Error("the instruction did not reach the fixer")
	}
}

func TestTheLiveViewFollowsAResizeAndMakesWayAfterCtrlC(t *testing.T) {
	p := openPane(t, fmt.Sprintf("[[on]]\nagent = \"b\"\ntimes = 1\nrun = %q\n", "echo reading the handlers >&2; sleep 600"))
	p.run("twofold review")
	p.see(`review all +b +reading the handlers`)
	p.do("resize-window", "-x", "60")
	p.see(`^. review all +reading the handlers.{1,24}\ds$`) // Too narrow for the agent's name, and still one row.
	p.do("send-keys", "C-c")
	screen := p.see(`twofold resume`)
	if strings.Contains(screen, "reading the handlers") || !strings.Contains(screen, "interrupted") {
		t.Errorf("the live view did not make way for the summary:\n%s", screen)
	}
	p.Twofold(result.Clean, "resume")
}

func TestTheLiveViewShowsTheLastLineOfACheck(t *testing.T) {
	p := openPane(t, "")
	p.Write("check.sh", "printf 'first\\n\\033[32mtest 7 of 9\\033[0m\\n'\nsleep 600\n")
	p.Write(".twofold.toml", "checks = ['sh check.sh']\n")
	p.run("git add -A && git commit -qm Check && twofold run 'Add a file' --planner never")
	p.see(`check.*test 7 of 9`)
	p.do("send-keys", "C-c")
	p.see(`^exit=\d|interrupted`)
}
