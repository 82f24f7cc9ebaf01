package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"

	"twofold/internal/agent"
	"twofold/internal/fault"
	"twofold/internal/git"
	"twofold/internal/run"
	"twofold/internal/safefile"
)

// Workspace is one worktree of the run. Calls that only read may share it; all else is for one goroutine at a time.
type Workspace struct {
	set  *Set
	name string
	tree git.Worktree
	// branch is the run's, in the run's own worktree. The others are detached.
	branch git.Branch
	ledger ledger
	// spare is set if the queue that is now going on has lent the directory.
	spare *spare

	opening sync.Once
	openErr error
	linking sync.Mutex
}

// Name is the workspace's name in the run's state.
func (w *Workspace) Name() string { return w.name }

// Dir is its directory.
func (w *Workspace) Dir() string { return w.tree.Path }

// Git reads its commits and files.
func (w *Workspace) Git() git.Dir { return w.tree.Dir }

// Head is the commit that it is on record as being at.
func (w *Workspace) Head() git.ID { return w.record().Head }

// Losses counts how often it was deleted by hand.
func (w *Workspace) Losses() int { return w.record().Losses }

func (w *Workspace) run() run.Run { return w.set.Journal.Run() }

func (w *Workspace) record() run.Worktree {
	record, _ := w.run().Worktree(w.name)
	return record
}

// Lend runs an agent in the workspace. env shows what its commands do to the user's hooks and git config.
func (w *Workspace) Lend(ctx context.Context, access agent.Access, call func(env []string) error) (err error) {
	if access == agent.Write {
		err = w.set.Guard.Beside(ctx, call)
	} else {
		err = call(nil)
	}
	// git must not follow a link of the agent's making to settings of its choosing.
	return cmp.Or(err, w.relink())
}

func (w *Workspace) relink() error {
	w.linking.Lock()
	defer w.linking.Unlock()
	return w.tree.Relink()
}

func (w *Workspace) open(ctx context.Context, at git.ID) error {
	wasMade := w.record().Made
	switch {
	case wasMade && !w.isOwned():
		w.set.Journal.Warn("The worktree " + w.Dir() + " is no longer this run's, so another was made from its last commit.")
	case wasMade && w.tree.Exists():
		return w.reopen(ctx)
	case wasMade && hasEntries(w.Dir()):
		return fault.New(fault.Git, "git no longer knows the worktree "+w.Dir()+", and it may hold work",
			"move that directory away, then resume: the worktree is made again from the run's last commit")
	case wasMade:
		w.set.Journal.Warn("The worktree " + w.Dir() + " was deleted, so it was made again from its last commit.")
	}
	if err := w.chooseDir(ctx, at); err != nil {
		return err
	}
	if err := w.make(ctx); err != nil {
		return errors.Join(err, w.set.Repo.RemoveWorktree(context.WithoutCancel(ctx), w.tree))
	}
	return w.set.Journal.Apply(run.WorktreeMade{Name: w.name})
}

// chooseDir records where the worktree is to be. A directory that an earlier queue lent is not used again.
func (w *Workspace) chooseDir(ctx context.Context, at git.ID) error {
	if w.record().Dir != "" {
		if err := w.delete(ctx); err != nil {
			return err
		}
	}
	if w.set.Spares != nil {
		return w.borrow(ctx, at)
	}
	err := w.set.Journal.Apply(run.WorktreeWanted{Name: w.name, At: at})
	w.tree = w.set.Repo.Worktree(w.run().PathOf(w.name))
	return err
}

func (w *Workspace) make(ctx context.Context) error {
	// A person may have committed on the branch while it had no worktree.
	at, err := w.branchTip(ctx)
	if err != nil {
		return err
	}
	at = cmp.Or(at, w.Head())
	if w.spare != nil {
		return w.fillBorrowed(ctx, at)
	}
	return w.addAnew(ctx, at)
}

func (w *Workspace) addAnew(ctx context.Context, at git.ID) error {
	if err := errors.Join(safefile.Remove(w.ledgerFile()), w.set.Repo.RemoveWorktree(ctx, w.tree)); err != nil {
		return err
	}
	if err := w.set.Repo.AddWorktree(ctx, w.tree, at); err != nil {
		return err
	}
	return w.tree.Reset(ctx, w.branch, at)
}

// branchTip is empty if the workspace has no branch, or that has been deleted.
func (w *Workspace) branchTip(ctx context.Context) (git.ID, error) {
	if w.branch == "" {
		return "", nil
	}
	return w.set.Repo.Tip(ctx, w.branch)
}

// reopen takes up a worktree that another process left.
func (w *Workspace) reopen(ctx context.Context) error {
	if err := errors.Join(w.relink(), w.tree.ClearLocks()); err != nil {
		return err
	}
	w.ledger = readLedger(w.ledgerFile(), w.record())
	tip, err := w.branchTip(ctx)
	if err != nil {
		return err
	}
	if w.branch != "" && tip == "" {
		w.set.Journal.Warn(fmt.Sprintf("The branch %s was deleted, so it was made again from the run's last commit.", w.branch))
		if err := w.set.Repo.MoveBranch(ctx, w.branch, "", w.Head()); err != nil {
			return err
		}
	}
	return w.abandonChore(ctx, cmp.Or(tip, w.Head()))
}
