package agent

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"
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
	// IsOfMainWorktree says that the checkout is a linked worktree, and the file is not in it. Not every CLI looks there.
	IsOfMainWorktree bool
}

// Settings is FindSettings, or nothing.
func (r Repository) Settings(ctx context.Context, name string) ([]SettingsFile, error) {
	if r.FindSettings == nil {
		return nil, nil
	}
	return r.FindSettings(ctx, name)
}

// Twins returns an absolute path or pattern and, if it reaches into the checkout, its likes in the worktree.
// What the user has put out of reach in one must not be found in the other.
func (r Request) Twins(pattern string) []string {
	twins := []string{pattern}
	for _, inner := range r.Repository.Within(pattern) {
		twins = append(twins, filepath.Join(r.Dir, inner))
	}
	return twins
}

// Within gives the patterns, from the checkout's root, for what an absolute one matches there. The root itself is "".
func (r Repository) Within(pattern string) []string {
	return slices.Compact(remainders(strings.Split(pattern, "/"), strings.Split(r.Checkout, "/")))
}

func remainders(pattern, folders []string) []string {
	switch {
	case len(folders) == 0:
		return []string{strings.Join(pattern, "/")}
	case len(pattern) == 0:
		return nil
	case pattern[0] == "**":
		rests := []string{strings.Join(pattern, "/")}
		for skipped := range folders {
			rests = append(rests, remainders(pattern[1:], folders[skipped:])...)
		}
		return rests
	}
	if matches, _ := path.Match(pattern[0], folders[0]); matches || pattern[0] == folders[0] {
		return remainders(pattern[1:], folders[1:])
	}
	return nil
}
