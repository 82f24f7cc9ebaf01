package git

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// The methods in this file are the only ones that change the user's files. They finish even after Ctrl-C.

// Holder finds the checkout that has a branch checked out or is rebasing it. ok is false if none has.
func (r Repo) Holder(ctx context.Context, branch Branch) (holder Dir, ok bool, err error) {
	return r.HolderBeside(ctx, branch, "")
}

// HolderBeside is Holder without the checkout at one path.
func (r Repo) HolderBeside(ctx context.Context, branch Branch, beside string) (holder Dir, ok bool, err error) {
	var fields []string
	err = r.withWorktreeLock(ctx, func() (err error) {
		fields, err = r.fields(ctx, command("worktree", "list", "--porcelain", "-z"))
		return err
	})
	for _, field := range fields {
		if path, found := strings.CutPrefix(field, "worktree "); found {
			holder = r.at(path)
			if path == r.CommonDir {
				// A submodule's checkout, or one with a separate git directory, is listed under that directory.
				holder = r.mainCheckout(ctx)
			}
		}
		if holder.Path != beside && (field == "branch "+branch.Ref() || field == "detached" && holder.rebases(ctx, branch)) {
			return holder, true, nil
		}
	}
	return Dir{}, false, err
}

func (r Repo) mainCheckout(ctx context.Context) Dir {
	if path, err := r.at(r.CommonDir).line(ctx, command("rev-parse", "--show-toplevel")); err == nil {
		return r.at(path)
	}
	return r.Dir
}

func (d Dir) rebases(ctx context.Context, branch Branch) bool {
	gitDir, err := d.gitDir(ctx)
	if err != nil {
		return false
	}
	for _, kind := range []string{"rebase-merge", "rebase-apply"} {
		if name, err := os.ReadFile(filepath.Join(gitDir, kind, "head-name")); err == nil && strings.TrimSpace(string(name)) == branch.Ref() {
			return true
		}
	}
	return false
}

// FastForward moves the checked-out branch, the index and the files together.
// It changes nothing if an uncommitted or ignored file is in the way.
func (d Dir) FastForward(ctx context.Context, branch Branch, to ID) error {
	// Unlike -c, --config-env takes a branch with "=" in its name.
	c := command("--config-env="+withoutMergeOptions(branch)+"TWOFOLD_EMPTY", "merge", "--quiet", "--ff-only", "--no-autostash", "--no-overwrite-ignore", string(to))
	c.env = []string{"TWOFOLD_EMPTY=", "GIT_REFLOG_ACTION=twofold"}
	_, _, err := d.do(context.WithoutCancel(ctx), c)
	return err
}

// ErrEditedMeanwhile says that the files are no longer what a change to them was worked out from.
var ErrEditedMeanwhile = errors.New("files were edited meanwhile")

// RewriteFiles turns the files from one snapshot into another tree. The index and HEAD stay as they are,
// and so do the named files' line endings and permissions, but for the executable bits.
func (d Dir) RewriteFiles(ctx context.Context, named []string, from, to ID) error {
	ctx = context.WithoutCancel(ctx)
	draft, err := d.Draft(ctx, named)
	if err != nil {
		return err
	}
	defer draft.Close()
	now, err := draft.Store(ctx, Needs{Always: named})
	if err != nil {
		return err
	}
	if now.Tree != from {
		return ErrEditedMeanwhile
	}
	permissions := d.permissions(named)
	endings, err := d.lineEndings(ctx, draft.env, named)
	if err != nil {
		return err
	}
	// Otherwise a new file outside a sparse checkout would not be written.
	_, _, err = d.do(ctx, call{args: []string{"read-tree", "-m", "-u", "--no-sparse-checkout", string(from), string(to)}, env: draft.env})
	if err == nil {
		err = d.undoConversion(ctx, draft.env, endings)
	}
	return errors.Join(err, d.restorePermissions(permissions))
}

// restorePermissions keeps only a change to whether a file is executable.
func (d Dir) restorePermissions(before map[string]fs.FileMode) (err error) {
	for path, written := range d.permissions(slices.Collect(maps.Keys(before))) {
		old := before[path]
		wanted := old
		if (old^written)&0o100 != 0 {
			wanted = old&0o666 | written&(old>>2)&0o111 // Executable for those who could read it.
		}
		if wanted != written {
			err = errors.Join(err, os.Chmod(filepath.Join(d.Path, path), wanted))
		}
	}
	return err
}

func (d Dir) permissions(paths []string) map[string]fs.FileMode {
	modes := map[string]fs.FileMode{}
	for _, path := range paths {
		if info, err := os.Lstat(filepath.Join(d.Path, path)); err == nil && info.Mode().IsRegular() {
			modes[path] = info.Mode().Perm()
		}
	}
	return modes
}

// FinishWriting completes the files that a killed FastForward or RewriteFiles left missing or cut short,
// and returns every path that is now as in to. A file with any other content is the user's, and stays.
func (d Dir) FinishWriting(ctx context.Context, from, to ID) (written []string, err error) {
	changes, err := d.Changes(ctx, from, to)
	if err != nil {
		return nil, err
	}
	for _, change := range changes {
		if _, err := os.Lstat(filepath.Join(d.Path, change.OldPath)); err != nil && (change.New == "" || change.OldPath != change.Path) {
			written = append(written, change.OldPath)
		}
		if change.New == "" || change.Submodule {
			continue
		}
		whole, err := d.finishFile(ctx, change)
		if err != nil {
			return nil, err
		}
		if whole {
			written = append(written, change.Path)
		}
	}
	return written, nil
}

func (d Dir) finishFile(ctx context.Context, change Change) (whole bool, err error) {
	content := func(blob ID) ([]byte, error) {
		output, _, err := d.do(ctx, command("cat-file", "--filters", "--path="+change.Path, string(blob)))
		return []byte(output), err
	}
	want, err := content(change.New)
	if err != nil {
		return false, err
	}
	path := filepath.Join(d.Path, change.Path)
	if target, err := os.Readlink(path); err == nil {
		return target == string(want), nil
	}
	have, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) || !bytes.HasPrefix(want, have) {
		return false, nil
	}
	if err == nil && change.Old != "" {
		// A change that only appends begins with the old content: git had not reached this file.
		if old, err := content(change.Old); err != nil || bytes.Equal(have, old) {
			return false, err
		}
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return false, err
	}
	return true, writeAs(path, want, change.NewMode)
}

func writeAs(path string, content []byte, mode Mode) error {
	switch mode {
	case LinkMode:
		return os.Symlink(string(content), path)
	case ExecutableMode:
		return os.WriteFile(path, content, 0o777)
	}
	return os.WriteFile(path, content, 0o666)
}

// Stage puts paths in the user's index. It only serves to finish a killed FastForward.
func (d Dir) Stage(ctx context.Context, paths []string) error { return d.stage(ctx, nil, paths) }
