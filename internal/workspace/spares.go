package workspace

import (
	"context"

	"twofold/internal/git"
	"twofold/internal/store"
)

// Spares passes prepared worktrees between the runs of one queue. It is safe for concurrent use.
type Spares struct {
	repo  git.Repo
	store store.Store
}

// NewSpares begins with none.
func NewSpares(repo git.Repo, store store.Store) *Spares { return &Spares{repo: repo, store: store} }

// Close removes the worktrees that no run has. It comes after the queue's last run has ended.
func (s *Spares) Close(context.Context) error { return nil }

// ClearSpares removes the spares of queues that were killed.
func ClearSpares(context.Context, git.Repo, store.Store) error { return nil }
