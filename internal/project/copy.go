package project

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"twofold/internal/fault"
)

// CopyPlan is what a copy from the checkout will write into a worktree. The zero plan writes nothing.
type CopyPlan struct {
	worktree string
	entries  []copyEntry
	mover    pathMover
}

// copyEntry is one file to write, or one link if linkText is set.
type copyEntry struct {
	name     string
	linkText string
	source   string
	mode     fs.FileMode
}

// Names lists every file and link that Make will write, as slash paths relative to the worktree.
func (p CopyPlan) Names() []string {
	names := make([]string, len(p.entries))
	for i, entry := range p.entries {
		names[i] = filepath.ToSlash(entry.name)
	}
	return names
}

// Make writes the files, with their modes, and the links. What the worktree has gained since the plan stays as it is.
func (p CopyPlan) Make() error {
	if len(p.entries) == 0 {
		return nil
	}
	root, err := os.OpenRoot(p.worktree)
	if err != nil {
		return err
	}
	defer root.Close()
	folders := newWritableFolders(p.worktree)
	for _, entry := range p.entries {
		if !folders.allow(filepath.Dir(entry.name)) {
			continue
		}
		err := p.write(root, entry)
		if err != nil && !errors.Is(err, fs.ErrExist) {
			return copyFault(entry.name, err)
		}
	}
	return nil
}

func (p CopyPlan) write(root *os.Root, entry copyEntry) error {
	if err := root.MkdirAll(filepath.Dir(entry.name), 0o755); err != nil {
		return err
	}
	if entry.linkText != "" {
		return root.Symlink(entry.linkText, entry.name)
	}
	from, err := os.Open(entry.source)
	if isMissing(err) {
		// It went away since the plan.
		return nil
	}
	if err != nil {
		return err
	}
	defer from.Close()
	content, err := p.mover.content(entry, from)
	if err != nil {
		return err
	}
	to, err := root.OpenFile(entry.name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, entry.mode)
	if err != nil {
		return err
	}
	_, err = io.Copy(to, content)
	err = errors.Join(err, to.Chmod(entry.mode), to.Close())
	if err != nil {
		// A later copy would not replace half a file.
		return errors.Join(err, root.Remove(entry.name))
	}
	return nil
}

func copyFault(name string, err error) error {
	return fault.New(fault.Setup, fmt.Sprintf("%s cannot be copied into the worktree: %v", name, err),
		"mend that, or leave it out of `copy` and .worktreeinclude")
}

// writableFolders knows the folders of a worktree that no link or file is in the way of.
type writableFolders struct {
	worktree string
	known    map[string]bool
}

func newWritableFolders(worktree string) writableFolders {
	return writableFolders{worktree: worktree, known: map[string]bool{".": true}}
}

// allow reports whether the folder, and each one above it, is a real folder or is yet to be made.
func (w writableFolders) allow(folder string) bool {
	allowed, ok := w.known[folder]
	if ok {
		return allowed
	}
	info, err := os.Lstat(filepath.Join(w.worktree, folder))
	allowed = w.allow(filepath.Dir(folder)) && (err != nil || info.IsDir())
	w.known[folder] = allowed
	return allowed
}
