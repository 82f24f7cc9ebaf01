package session

import (
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"twofold/internal/project"
	"twofold/internal/text"
)

// maxRescued bounds the files kept of one folder: more than this is a build, not somebody's writing.
const maxRescued = 200

// RescueSince is Rescue for the ignored files that were written in the workspace after the run had stopped.
func (w *Workspace) RescueSince(ctx context.Context, stopped time.Time) error {
	beside, err := w.BesideIndex(ctx)
	if err != nil {
		return err
	}
	beside = slices.DeleteFunc(beside, func(name string) bool {
		return strings.HasSuffix(name, "/") && slices.Contains(w.state.Installed, name) || slices.Contains(w.session.Run.Gate.Byproducts, name)
	})
	return w.rescue(ctx, w.filesIn(beside, stopped), "you")
}

// Rescue keeps a copy of those of someone's files and folders that will not be committed, and would vanish with the worktree.
func (w *Workspace) Rescue(ctx context.Context, names []string, whose string) error {
	return w.rescue(ctx, w.filesIn(names, time.Time{}), whose)
}

// filesIn lists the plain files among and below the names that were written after a time, tools' caches aside.
func (w *Workspace) filesIn(names []string, after time.Time) (files []string) {
	for _, name := range names {
		if info, err := os.Lstat(filepath.Join(w.Path, name)); err != nil || info.Mode()&fs.ModeSymlink != 0 {
			continue
		}
		limit := len(files) + maxRescued
		_ = fs.WalkDir(os.DirFS(w.Path), path.Clean(name), func(file string, entry fs.DirEntry, err error) error {
			switch {
			case len(files) == limit:
				return fs.SkipAll
			case err != nil || entry.IsDir() && w.isCache(file):
				return fs.SkipDir
			}
			if info, err := entry.Info(); err == nil && info.Mode().IsRegular() && info.ModTime().After(after) && !project.IsLitter(file) {
				files = append(files, file)
			}
			return nil
		})
	}
	return files
}

func (w *Workspace) rescue(ctx context.Context, files []string, whose string) error {
	if len(files) == 0 {
		return nil
	}
	// git refuses to answer for a path inside a submodule, which is not ignored either.
	ignored, _ := w.Ignored(ctx, files)
	var written []string
	w.session.View(func() {
		written = slices.DeleteFunc(files, func(file string) bool {
			return slices.Contains(ignored, file) || !slices.Contains(w.state.Foreign, file) && !slices.Contains(w.session.Run.Gate.Byproducts, file)
		})
	})
	if len(ignored)+len(written) == 0 {
		return nil
	}
	dir, err := os.MkdirTemp(w.session.Owner.Dir(), "set-aside-files-")
	if err != nil {
		return err
	}
	if err := project.Copy(w.Path, dir, slices.Concat(ignored, written)); err != nil {
		return err
	}
	fate := ", so what " + whose + " wrote there is not part of the change. It is kept in " + dir
	if len(ignored) > 0 {
		w.session.Warn("git ignores " + text.List(ignored) + fate)
	}
	if len(written) > 0 {
		w.session.Warn("`copy`, `setup` or a check also writes " + text.List(written) + fate)
	}
	return nil
}
