//go:build clis

package realcli

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"twofold/internal/agent/stream"
	"twofold/internal/config"
	"twofold/internal/protocol"
	"twofold/internal/testkit/modelserver"
)

const halfway = "echo once >> log.txt"

var uuid = regexp.MustCompile(`[0-9a-f-]{36}`)

// cutOff runs a task whose coder makes one edit, and kills Twofold while the model thinks about the next.
func cutOff(t *testing.T, coder config.AgentKind) stage {
	var isKilled atomic.Bool
	s := newStage(t, map[string]string{".twofold.toml": fmt.Sprintf("quick = true\nroles.coder = %q", coder)}, func(r *modelserver.Request) modelserver.Reply {
		switch {
		case r.Role == protocol.RoleQA:
			return passes()
		case r.Role == protocol.RoleReview:
			return raise()
		case !isKilled.Load():
			return r.Next(modelserver.Shell(halfway), modelserver.Hang())
		}
		return r.Next(modelserver.Shell(halfway), modelserver.WriteFile("done.txt", "done\n"), done("Both are there."))
	})
	if coder == config.KindGemini {
		s.configure("sandbox = false")
	}
	running := s.Command("twofold", "run", "Write the log", "--planner", "never")
	if err := running.Start(); err != nil {
		t.Fatal(err)
	}
	ended, end := context.WithCancel(t.Context())
	go func() {
		_ = running.Wait() // It is killed.
		end()
	}()
	if s.server.Await(ended, func(r *modelserver.Request) bool { return len(r.Results) > 0 }) == nil {
		t.Fatal("the run ended before its coder's first edit")
	}
	// A CLI may write its session a moment after it has sent the request.
	for len(s.sessions(t)) == 0 && coder != config.KindGemini {
		time.Sleep(10 * time.Millisecond)
	}
	_ = running.Process.Kill()
	<-ended.Done()
	isKilled.Store(true)
	return s
}

// sessions are the files in the CLIs' own folders that tell of the coder's work.
func (s stage) sessions(t *testing.T) (paths []string) {
	for _, folder := range []string{".claude", ".codex/sessions", ".gemini"} {
		_ = filepath.WalkDir(filepath.Join(s.machine.Home, folder), func(path string, _ fs.DirEntry, _ error) error {
			if content, _ := os.ReadFile(path); bytes.Contains(content, []byte("log.txt")) {
				paths = append(paths, path)
			}
			return t.Context().Err()
		})
	}
	return paths
}

func TestACoderThatWasKilledGoesOnInItsSession(t *testing.T) {
	for _, coder := range config.CLIKinds {
		t.Run(string(coder), func(t *testing.T) {
			s := cutOff(t, coder)
			s.say(t, 0, "resume")
			if log, second := s.Read("log.txt"), s.Read("done.txt"); log != "once\n" || second != "done\n" {
				t.Errorf("the files are %q and %q", log, second)
			}
			if left := s.sessions(t); len(left) > 0 {
				t.Errorf("the user's history keeps %q", left)
			}
			s.wantTidy(t, "")
		})
	}
}

func TestACoderWhoseSessionIsGoneStartsAfresh(t *testing.T) {
	for _, coder := range config.CLIKinds {
		t.Run(string(coder), func(t *testing.T) {
			s := cutOff(t, coder)
			records, _ := filepath.Glob(filepath.Join(s.Repo, ".git/twofold/runs/*/calls/*/session.json"))
			record, _ := os.ReadFile(records[0])
			edit(t, records[0], uuid.FindString(string(record)), stream.NewUUID())
			if shown := s.say(t, 0, "resume"); !strings.Contains(shown, "starting afresh") || s.Read("log.txt") != "once\nonce\n" {
				t.Errorf("the log is %q", s.Read("log.txt"))
			}
		})
	}
}

func TestDiscardTakesASessionOutOfTheHistory(t *testing.T) {
	for _, coder := range []config.AgentKind{config.KindClaude, config.KindCodex} {
		t.Run(string(coder), func(t *testing.T) {
			s := cutOff(t, coder)
			runs, _ := os.ReadDir(filepath.Join(s.Repo, ".git/twofold/runs"))
			s.say(t, 0, "discard", runs[0].Name())
			if left := s.sessions(t); len(left) > 0 {
				t.Errorf("the user's history keeps %q", left)
			}
		})
	}
}
