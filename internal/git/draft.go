package git

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Draft is a checkout's files, untracked ones included, listed but not yet stored.
// It can be compared with a commit, so a change can be judged before it costs the repository a byte.
type Draft struct {
	// Unborn lists the nested repositories with no commit, which a tree cannot hold.
	Unborn []string

	dir Dir
	// env names a copy of the index, which leaves the real one alone and, unlike a fresh one, knows which files need not be read.
	env    []string
	remove func()
	// unstored has the files whose content git lacks.
	unstored map[string]fileState
	// hasLead says that the index begins with leadEntry.
	hasLead bool
}

// fileState says how a file stands to the index.
type fileState int

const (
	edited fileState = iota + 1
	untracked
	unmerged
)

// Draft lists the files as they are, and the named ones whatever git is told of them. Close it after use.
func (d Dir) Draft(ctx context.Context, named []string) (*Draft, error) {
	gitDir, err := d.gitDir(ctx)
	if err != nil {
		return nil, err
	}
	scratch, remove, err := scratchDir()
	if err != nil {
		return nil, err
	}
	index := filepath.Join(scratch, "index")
	draft := &Draft{dir: d, env: []string{"GIT_INDEX_FILE=" + index}, remove: remove, unstored: map[string]fileState{}}
	err = copyIndex(filepath.Join(gitDir, "index"), index)
	if err == nil || os.IsNotExist(err) {
		err = draft.list(ctx, named)
	}
	if err != nil {
		draft.Close()
		return nil, err
	}
	return draft, nil
}

// Close removes the draft's temporary files.
func (d *Draft) Close() { d.remove() }

func (d *Draft) list(ctx context.Context, named []string) error {
	namedUntracked, overlooked, err := d.dir.lookUpInIndex(ctx, named)
	if err != nil {
		return err
	}
	if err := d.dir.unmarkOverlooked(ctx, d.env, overlooked); err != nil {
		return err
	}
	if err := d.listTracked(ctx); err != nil {
		return err
	}
	others, err := d.fields(ctx, "ls-files", "-z", "--others", "--exclude-standard")
	if err != nil {
		return err
	}
	namedUntracked = slices.DeleteFunc(namedUntracked, func(name string) bool {
		info, err := os.Lstat(filepath.Join(d.dir.Path, name))
		return err != nil || info.IsDir()
	})
	return d.listUntracked(ctx, slices.Concat(others, namedUntracked))
}

func (d *Draft) listTracked(ctx context.Context) error {
	// Without this, a file that was only touched would count as edited.
	refresh := question("update-index", "-q", "--unmerged", "--refresh")
	refresh.env = d.env
	if _, _, err := d.dir.do(ctx, refresh); err != nil {
		return err
	}
	fields, err := d.fields(ctx, "diff-files", "-z", "--name-status", "--no-renames", "--ignore-submodules=dirty")
	if err != nil {
		return err
	}
	var deleted []string
	for entry := range slices.Chunk(fields, 2) {
		status := entry[0]
		path := entry[1]
		switch {
		case status == "U":
			d.unstored[path] = unmerged
		case status == "D":
			delete(d.unstored, path)
			deleted = append(deleted, path)
		case d.unstored[path] != unmerged:
			d.unstored[path] = edited
		}
	}
	return d.dir.unstage(ctx, d.env, deleted)
}

// listUntracked gives each file an entry that cannot match it, so that git reads the file itself when it compares.
func (d *Draft) listUntracked(ctx context.Context, paths []string) error {
	if len(paths) == 0 {
		return nil
	}
	placeholder, err := d.placeholder(ctx)
	if err != nil {
		return err
	}
	var entries []string
	for _, path := range paths {
		nested, isRepository := strings.CutSuffix(path, "/")
		if !isRepository {
			d.unstored[path] = untracked
			entries = append(entries, fmt.Sprintf("%s %s\t%s", plainMode, placeholder, path))
			continue
		}
		head, _ := d.dir.at(filepath.Join(d.dir.Path, nested)).Head(ctx)
		if head == "" {
			d.Unborn = append(d.Unborn, nested)
			continue
		}
		entries = append(entries, fmt.Sprintf("%s %s\t%s", SubmoduleMode, head, nested))
	}
	return d.dir.updateIndex(ctx, d.env, entries, "--index-info")
}

// placeholder is the empty tree, the one object that git never has to look for, not even in a partial clone.
func (d *Draft) placeholder(ctx context.Context) (ID, error) {
	if d.dir.opened.emptyTree != "" {
		return d.dir.opened.emptyTree, nil
	}
	return d.dir.id(ctx, call{args: []string{"hash-object", "-t", "tree", "--stdin"}, stdin: strings.NewReader("")})
}

// leadEntry sorts before any real name. It has no file, so no diff shows it.
const leadEntry = "\x01twofold"

// addLead comes before a diff of some paths. If they all lie in the folder that the index begins with,
// git 2.39 takes time by the square of the index's length: 1.5 s for 50,000 files, in place of 0.01 s.
func (d *Draft) addLead(ctx context.Context) error {
	if d.hasLead {
		return nil
	}
	placeholder, err := d.placeholder(ctx)
	if err != nil {
		return err
	}
	d.hasLead = true
	return d.dir.updateIndex(ctx, d.env, []string{fmt.Sprintf("%s %s\t%s", plainMode, placeholder, leadEntry)}, "--index-info")
}

// Changes lists how the files differ from a commit or tree, under paths if any are given. An unstored file's blob is OnDisk.
func (d *Draft) Changes(ctx context.Context, from ID, paths ...string) ([]Change, error) {
	if err := d.addLead(ctx); err != nil {
		return nil, err
	}
	// Unlike diff-index, diff drops a file that has been edited back to what it was.
	args := []string{"diff", "-z", "-M", "--raw", "--no-abbrev", "--no-relative", "-O" + os.DevNull, "--ignore-submodules=dirty", string(from), "--"}
	fields, err := d.dir.fields(ctx, call{args: append(args, paths...), env: d.env, settings: []string{"diff.autoRefreshIndex=true"}})
	changes := parseChanges(fields)
	for i, change := range changes {
		_, isUnstored := d.unstored[change.Path]
		if change.NewMode != absentMode && (isUnstored || change.New == "") {
			changes[i].New = OnDisk
		}
	}
	return changes, err
}

// WriteTextDiff writes the diff of the given changes as text, whatever their attributes say.
func (d *Draft) WriteTextDiff(ctx context.Context, w io.Writer, from ID, changes []Change) error {
	if err := d.addLead(ctx); err != nil {
		return err
	}
	args := slices.Concat([]string{"diff-index", "--text", "--ignore-submodules=dirty"}, patchOptions, []string{string(from), "--"})
	return d.dir.diffInBatches(ctx, call{args: args, env: d.env, stdout: w}, changes)
}

func (d *Draft) fields(ctx context.Context, args ...string) ([]string, error) {
	return d.dir.fields(ctx, call{args: args, env: d.env})
}
