// Package realcli runs the built binary with the real agent CLIs against a scripted model.
package realcli

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"twofold/internal/protocol"
	"twofold/internal/testkit/modelserver"
	"twofold/internal/testkit/realcli"
	"twofold/internal/testkit/rig"
)

var bin string

func TestMain(m *testing.M) { os.Exit(rig.Main(&bin, m.Run)) }

// stage is a repository on a machine whose CLIs talk to one scripted model.
type stage struct {
	*rig.World
	server  *modelserver.Server
	machine *realcli.Env
}

func newStage(t *testing.T, files map[string]string, model modelserver.Handler) stage {
	t.Helper()
	s := stage{server: modelserver.Start(t, model)}
	s.machine = realcli.New(t, s.server)
	s.World = rig.NewWorld(t, bin, files)
	s.Env = s.machine.Environ()
	return s
}

// configure writes the user's own config file.
func (s stage) configure(toml string) { s.machine.WriteHome(".config/twofold/config.toml", toml) }

// say runs a command, which must have this exit code, and returns all that it has shown.
func (s stage) say(t *testing.T, exitCode int, args ...string) string {
	t.Helper()
	command := s.Command("twofold", args...)
	shown, _ := command.CombinedOutput() // The exit code is checked below.
	if command.ProcessState.ExitCode() != exitCode {
		t.Fatalf("twofold %v: %s, want exit code %d:\n%s", args, command.ProcessState, exitCode, shown)
	}
	t.Logf("twofold %v:\n%s", args, shown)
	return string(shown)
}

// wantTidy checks that the run left nothing in the checkout, the repository or the state directory.
func (s stage) wantTidy(t *testing.T, status string) {
	t.Helper()
	if got := s.Git("status", "--porcelain", "--ignored"); got != status {
		t.Errorf("git status is %q, want %q", got, status)
	}
	if branches := s.Git("branch", "--list", "twofold/*"); branches != "" {
		t.Errorf("branches are left: %s", branches)
	}
	if left, _ := os.ReadDir(s.machine.Home + "/.local/state/twofold/worktrees"); len(left) > 0 {
		t.Errorf("worktrees are left: %v", left)
	}
}

func isFixer(r *modelserver.Request) bool  { return r.Has("You are fixing specific problems") }
func isProver(r *modelserver.Request) bool { return r.Has("Settle it with a test") }
func isSecondRound(r *modelserver.Request) bool {
	return r.Role == protocol.RoleReview && r.Has("This is round 2")
}

// isFirstReview matches the reviews of round 1 through one CLI.
func isFirstReview(api modelserver.API) func(*modelserver.Request) bool {
	return func(r *modelserver.Request) bool {
		return r.API == api && r.Role == protocol.RoleReview && !isSecondRound(r)
	}
}

var listedID = regexp.MustCompile(`(?m)^id: (\S+)$`)

// askedID reads from the prompt the id of the one finding or issue that it is about, as a model must.
func askedID(r *modelserver.Request) string {
	if match := listedID.FindStringSubmatch(r.Text); match != nil {
		return match[1]
	}
	return ""
}

func done(summary string) modelserver.Reply {
	return modelserver.Answer(protocol.WorkAnswer{Status: protocol.Done, Summary: summary})
}

func raise(findings ...protocol.Finding) modelserver.Reply {
	return modelserver.Answer(protocol.ReviewAnswer{Findings: findings})
}

func verdict(r *modelserver.Request, stance protocol.Stance, severity protocol.Severity) modelserver.Reply {
	return modelserver.Answer(protocol.ExamineAnswer{Verdicts: []protocol.Verdict{
		{ID: askedID(r), Stance: stance, Severity: severity, FixAgreed: stance == protocol.Confirm, Reason: "I traced it."},
	}})
}

func fixHolds(r *modelserver.Request) modelserver.Reply {
	return modelserver.Answer(protocol.ReviewAnswer{Fixes: []protocol.FixCheck{{ID: askedID(r), Holds: true}}})
}

func passes() modelserver.Reply {
	return modelserver.Answer(protocol.QAAnswer{Status: protocol.Pass, Summary: "It works."})
}

func lines(s string) []string { return strings.Split(s, "\n") }
