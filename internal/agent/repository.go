package agent

import (
	"context"
	"path/filepath"
)

// Repository is the user's side of a worktree, which no call may write.
type Repository struct {
	Checkout string
	GitDir   string // the common git directory
	// FindSettings returns the versions of a file by which the project configures a CLI, the weakest first. It may be nil.
	FindSettings func(ctx context.Context, name string) ([]SettingsFile, error)
}

// SettingsFile is one version of such a file. It is never one that the branch under work has written.
type SettingsFile struct {
	// Name is what messages call it.
	Name    string
	Content string
	// IsOwn says that git ignores it, so that only the user can have written it.
	// Any other may add restrictions, and can choose nothing.
	IsOwn bool
}

// Settings is FindSettings, or nothing.
func (r Repository) Settings(ctx context.Context, name string) ([]SettingsFile, error) {
	if r.FindSettings == nil {
		return nil, nil
	}
	return r.FindSettings(ctx, name)
}

// Twins returns an absolute path or pattern and, if it lies in the checkout, its like in the worktree.
// What the user has put out of reach in one must not be found in the other.
func (r Request) Twins(path string) []string {
	inner, err := filepath.Rel(r.Repository.Checkout, path)
	if err != nil || !filepath.IsLocal(inner) {
		return []string{path}
	}
	return []string{path, filepath.Join(r.Dir, inner)}
}
