package project

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"twofold/internal/fault"
)

// Copy brings files and directories from the user's checkout into a worktree, with their modes.
// A link arrives as a copy of what it points to, so that no agent's edit can reach the original.
func Copy(checkout, worktree string, paths []string) error {
	if len(paths) == 0 {
		return nil
	}
	root, err := os.OpenRoot(worktree)
	if err != nil {
		return err
	}
	defer root.Close()
	for _, name := range paths {
		if err := copyPath(checkout, root, filepath.Clean(name), nil); err != nil {
			return fault.New(fault.Setup, fmt.Sprintf("%s cannot be copied into the worktree: %v", name, err),
				"mend that, or leave it out of `copy` and .worktreeinclude")
		}
	}
	return nil
}

func copyPath(checkout string, worktree *os.Root, name string, above []fs.FileInfo) error {
	if !filepath.IsLocal(name) {
		return errors.New("it is outside the repository")
	}
	if slices.Contains(strings.Split(strings.ToLower(name), string(filepath.Separator)), ".git") {
		return nil
	}
	source := filepath.Join(checkout, name)
	info, err := os.Stat(source)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		// A dangling link, or a file that went away since it was listed.
		return nil
	case err != nil:
		return err
	case info.Mode().IsRegular():
		return copyFile(source, worktree, name, info.Mode().Perm())
	case !info.IsDir() || slices.ContainsFunc(above, func(dir fs.FileInfo) bool { return os.SameFile(dir, info) }):
		// A socket, a pipe, or a link back up the tree.
		return nil
	}
	entries, err := os.ReadDir(source)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if err := copyPath(checkout, worktree, filepath.Join(name, entry.Name()), append(above, info)); err != nil {
			return err
		}
	}
	return nil
}

func copyFile(source string, worktree *os.Root, name string, mode fs.FileMode) error {
	from, err := os.Open(source)
	if err != nil {
		return err
	}
	defer from.Close()
	if err := worktree.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		return err
	}
	// What is already there may be a link or read-only, so it is replaced and not written to.
	if err := worktree.Remove(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	to, err := worktree.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = io.Copy(to, from)
	return errors.Join(err, to.Chmod(mode), to.Close())
}
