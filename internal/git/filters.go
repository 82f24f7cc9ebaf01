package git

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// LFSFilter is the name by which attributes give a file to Git LFS.
const LFSFilter = "lfs"

// Filters returns the names of the filters that are set up here. git passes over an attribute that names any other.
func (d Dir) Filters(ctx context.Context) (map[string]bool, error) {
	keys, err := d.fields(ctx, question("config", "-z", "--name-only", "--get-regexp", `^filter\..*\.(clean|smudge|process)$`))
	names := map[string]bool{}
	for _, key := range keys {
		names[key[len("filter."):strings.LastIndex(key, ".")]] = true
	}
	return names, err
}

// keptByGit matches what git, Git LFS or Twofold keeps in a git directory. See gitrepository-layout(5).
var keptByGit = regexp.MustCompile(`^(` +
	`[A-Z_]+(\..*)?|.*\.lock|(shared)?index.*|next-index.*|config.*|gc\..*|fsmonitor.*|rebase-.*|sequencer|rr-cache|` +
	`objects|refs|packed-refs.*|reftable|logs|shallow|info|hooks|branches|remotes|description|lost-found|` +
	`modules|worktrees|common|commondir|gitdir|locked|lfs|twofold` +
	`)$`)

// shareFilterState links whatever other programs keep in the checkout's git directory into a new worktree's.
// A filter such as git-crypt looks for its keys there. Links leave no copy of a key behind.
func (r Repo) shareFilterState(ctx context.Context, w Worktree) error {
	filters, err := r.Filters(ctx)
	delete(filters, LFSFilter) // It knows of worktrees.
	if err != nil || len(filters) == 0 {
		return err
	}
	gitDir, err := r.gitDir(ctx)
	if err != nil {
		return err
	}
	entries, err := os.ReadDir(gitDir)
	if err != nil {
		return err
	}
	// A relative link still holds when the repository has moved.
	way, err := filepath.Rel(w.admin, gitDir)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if keptByGit.MatchString(entry.Name()) {
			continue
		}
		if err := os.Symlink(filepath.Join(way, entry.Name()), filepath.Join(w.admin, entry.Name())); err != nil {
			return err
		}
	}
	return nil
}
