// Package guard keeps the user's git hooks and config as they were.
//
// Twofold's worktrees share the repository's git directory, so a project's commands can write there.
// All guarded calls, of any process, compare with one baseline, and each undoes the changes when it ends.
package guard

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"twofold/internal/git"
	"twofold/internal/safefile"
)

// Guard undoes what commands in Twofold's worktrees do to the files that all worktrees share.
type Guard struct {
	Repo git.Repo
	// Dir is Twofold's directory in the git directory, shared by all runs and processes.
	Dir string
	// WorktreeRoot has all of Twofold's worktrees below it.
	WorktreeRoot string
	// KeepIn is the run's directory. It gets a copy of whatever is undone.
	KeepIn string
	// Warn is told what was undone. The same change gives the same line each time. It must not call the Guard.
	Warn func(line string)
}

// Around runs a project's commands, which must get the NAME=value pairs of env in their environment.
// What they did to the shared files is undone afterwards, also if do fails or ctx is cancelled.
func (g Guard) Around(ctx context.Context, do func(env []string) error) error {
	return g.hold(ctx, around, do)
}

// Beside runs something that takes long, such as an agent. The user may change their hooks and config meanwhile,
// so a change is undone only if it mentions WorktreeRoot, or a git command that had env explains it.
func (g Guard) Beside(ctx context.Context, do func(env []string) error) error {
	return g.hold(ctx, beside, do)
}

// Recover undoes what commands did under a Twofold that was killed.
func (g Guard) Recover(ctx context.Context) error {
	return g.locked(ctx, func(state *shared) error {
		if state.hasLive(around) {
			return nil // That call undoes it when it ends.
		}
		return g.settle(ctx, state, "")
	})
}

// longestRestore bounds the restoring, which goes on after a cancellation.
const longestRestore = time.Minute

func (g Guard) hold(ctx context.Context, kind holderKind, do func(env []string) error) (err error) {
	own := newHolder(g.stateDir(), kind)
	defer own.Close()
	err = g.locked(ctx, func(state *shared) error {
		// With no project's command running, what the user has changed so far joins the baseline.
		if !state.hasLive(around) {
			if err := g.settle(ctx, state, ""); err != nil {
				return err
			}
		}
		places, err := g.places(ctx)
		if err != nil {
			return err
		}
		if err := state.save(state.baseline.including(places)); err != nil {
			return err
		}
		return own.Lock()
	})
	if err != nil {
		return err
	}
	defer func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), longestRestore)
		defer cancel()
		restoreErr := g.locked(ctx, func(state *shared) error {
			state.release(own)
			return g.settle(ctx, state, own.Path())
		})
		if restoreErr != nil {
			err = errors.Join(err, restoreErr)
		}
	}()
	return do([]string{"GIT_TRACE=" + own.Path()})
}

func (g Guard) stateDir() string { return filepath.Join(g.Dir, "guard") }

// locked gives one caller at a time the shared state.
func (g Guard) locked(ctx context.Context, do func(*shared) error) error {
	unlock, err := safefile.Lock(ctx, filepath.Join(g.stateDir(), "lock"))
	if err != nil {
		return err
	}
	defer unlock()
	state, err := load(g.stateDir())
	if err != nil {
		return err
	}
	return do(state)
}

// settle undoes the commands' changes, and takes the others as the user's. justEnded is the holder of the caller's own call, or "".
// After a failure the baseline and the traces stay, for the next caller to try again.
func (g Guard) settle(ctx context.Context, state *shared, justEnded string) error {
	blame := g.blameAfter(state, justEnded)
	settled := baseline{}
	var failures error
	for _, root := range slices.Sorted(maps.Keys(state.baseline)) {
		restored, err := g.restore(ctx, root, state.baseline[root], blame)
		settled[root] = restored
		failures = errors.Join(failures, err)
	}
	if failures != nil {
		return failures
	}
	if !blame.afterCommands && state.hasLive(around) {
		return nil // What remains may be the doing of commands that still run.
	}
	if len(state.live) == 0 {
		settled = nil
	}
	if err := state.save(settled); err != nil {
		return err
	}
	for _, path := range state.ended {
		_ = os.Remove(path)
	}
	return nil
}
