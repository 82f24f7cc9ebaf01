// Package session is one process's hold on one run: its state, its agents and its worktrees.
// The task pipeline and the review loop do everything through it.
package session

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"

	"twofold/internal/agent"
	"twofold/internal/agent/redact"
	"twofold/internal/event"
	"twofold/internal/git"
	"twofold/internal/proc"
	"twofold/internal/project"
	"twofold/internal/prompt"
	"twofold/internal/protocol"
	"twofold/internal/store"
)

// Session drives one run.
type Session struct {
	// Run may be changed only inside Update. A field may be read outside it by the one goroutine that changes it.
	Run    *store.Run
	Repo   git.Repo
	Store  store.Store
	Owner  *store.Owner
	Agents map[string]agent.Agent
	Emit   event.Sink

	mutex      sync.Mutex
	workspaces map[string]*Workspace
}

// Update changes the state and saves it.
func (s *Session) Update(change func()) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	change()
	if err := s.Owner.Save(s.Run); err != nil {
		return fmt.Errorf("saving the run: %w", err)
	}
	return nil
}

// View reads state that another goroutine may be changing.
func (s *Session) View(read func()) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	read()
}

// Say puts a line in the progress.
func (s *Session) Say(line string) { s.Emit(event.Noted{Text: line}) }

// Note puts a line in the progress and, once, in the closing summary.
func (s *Session) Note(line string) { s.note(line, false) }

// Warn is Note for something that may need a person's attention.
func (s *Session) Warn(line string) { s.note(line, true) }

func (s *Session) note(line string, warning bool) {
	fresh := false
	s.View(func() {
		if fresh = !slices.Contains(s.Run.Notes, line); fresh {
			s.Run.Notes = append(s.Run.Notes, line)
		}
	})
	if fresh {
		s.Emit(event.Noted{Text: line, Warning: warning})
	}
}

// Setting gathers what every prompt says of the job. Conventions never come from the worktree,
// which agents and strangers write.
func (s *Session) Setting(ctx context.Context, kind protocol.TargetType, files []string) prompt.Setting {
	tree := os.DirFS(s.Repo.Path)
	if s.Run.NoFix() {
		tree = s.Repo.Files(ctx, s.Run.Trusted())
	} else if root, err := os.OpenRoot(s.Repo.Path); err == nil {
		// A link named CLAUDE.md must not send a file from outside the checkout to a model.
		defer root.Close()
		tree = root.FS()
	}
	return prompt.Setting{Task: s.Run.Task, Type: kind, Conventions: project.Conventions(tree, files)}
}

const minKeyBytes = 16

// secrets blanks the keys that Twofold's children are given.
func (s *Session) secrets() *redact.Redactor {
	env := proc.Environ()
	for _, settings := range s.Run.Config.Agents {
		for name, value := range settings.Env {
			env = append(env, name+"="+value)
		}
	}
	// A test database's password is often a plain word, which paths and findings must be able to hold.
	return redact.New(slices.DeleteFunc(env, func(entry string) bool {
		_, value, _ := strings.Cut(entry, "=")
		return len(value) < minKeyBytes || strings.Contains(value, "://")
	}))
}

// Input starts the data of a call.
func (s *Session) Input() protocol.Input {
	return protocol.Input{Task: s.Run.Task, Base: string(s.Run.Base)}
}
