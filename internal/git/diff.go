package git

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"twofold/internal/safefile"
)

// Change is one file's difference between two trees. A side that does not exist has an empty blob.
type Change struct {
	Path             string
	OldPath          string // differs from Path for a rename
	Old, New         ID
	OldMode, NewMode Mode
	Submodule        bool
}

// Changes lists what differs between two commits or trees, under paths if any are given.
func (d Dir) Changes(ctx context.Context, from, to ID, paths ...string) ([]Change, error) {
	args := []string{"diff-tree", "-r", "-z", "-M", "--raw", "--no-abbrev", "--ignore-submodules=none", string(from), string(to), "--"}
	fields, err := d.fieldsAbout(ctx, []ID{from, to}, append(args, paths...)...)
	return parseChanges(fields), err
}

// parseChanges reads git's raw diff format.
func parseChanges(fields []string) (changes []Change) {
	for len(fields) >= 2 {
		// ":OLDMODE NEWMODE OLD NEW STATUS", then one path, or two for a rename.
		meta := strings.Fields(fields[0])
		change := Change{OldPath: fields[1], Path: fields[1], Old: blobID(meta[2]), New: blobID(meta[3]), OldMode: Mode(meta[0][1:]), NewMode: Mode(meta[1])}
		change.Submodule = change.NewMode == SubmoduleMode || change.NewMode == absentMode && change.OldMode == SubmoduleMode
		fields = fields[2:]
		if meta[4][0] == 'R' {
			change.Path = fields[0]
			fields = fields[1:]
		}
		changes = append(changes, change)
	}
	return changes
}

// Mode is the kind of an entry in a tree.
type Mode string

// The modes.
const (
	absentMode     Mode = "000000"
	plainMode      Mode = "100644"
	ExecutableMode Mode = "100755"
	LinkMode       Mode = "120000"
	SubmoduleMode  Mode = "160000"
)

func blobID(hex string) ID {
	if strings.Trim(hex, "0") == "" {
		return ""
	}
	return ID(hex)
}

// Paths lists every path that the changes touch, both ends of a rename included.
func Paths(changes []Change) []string {
	paths := make([]string, 0, len(changes))
	for _, change := range changes {
		if change.OldPath != change.Path {
			paths = append(paths, change.OldPath)
		}
		paths = append(paths, change.Path)
	}
	return paths
}

var patchOptions = []string{"-p", "-M", "--no-ext-diff", "--no-textconv", "--src-prefix=a/", "--dst-prefix=b/"}

func patchArgs(from, to ID, options ...string) []string {
	return slices.Concat([]string{"diff-tree", "-r", "--ignore-submodules=none"}, patchOptions, options, []string{string(from), string(to), "--"})
}

// WriteTextDiff writes the diff of the given changes as text, whatever their attributes say.
func (d Dir) WriteTextDiff(ctx context.Context, w io.Writer, from, to ID, changes []Change) error {
	return d.diffInBatches(ctx, call{args: patchArgs(from, to, "--text"), stdout: w}, changes)
}

func (d Dir) diffInBatches(ctx context.Context, diff call, changes []Change) error {
	for batch := range slices.Chunk(changes, pathsPerCommand) {
		one := diff
		one.args = slices.Concat(diff.args, Paths(batch))
		if _, _, err := d.do(ctx, one); err != nil {
			return err
		}
	}
	return nil
}

// WriteDiff writes the diff as a person reads it.
func (d Dir) WriteDiff(ctx context.Context, w io.Writer, from, to ID, paths ...string) error {
	_, _, err := d.do(ctx, call{args: append(patchArgs(from, to), paths...), stdout: w})
	return err
}

// WritePatch writes a diff that `git apply` can take, binary files included.
func (d Dir) WritePatch(ctx context.Context, w io.Writer, from, to ID) error {
	_, _, err := d.do(ctx, call{args: patchArgs(from, to, "--binary"), stdout: w})
	return err
}

// WriteCommits writes the commits that tip has and base lacks, as `git am` takes them.
func (d Dir) WriteCommits(ctx context.Context, w io.Writer, base, tip ID) error {
	args := []string{
		"log", "--reverse", "--format=email", "--patch", "--binary", "--diff-merges=first-parent", "--no-show-signature", "--no-ext-diff", "--no-textconv",
		"--src-prefix=a/", "--dst-prefix=b/", string(tip), "--not", string(base), "--",
	}
	_, _, err := d.do(ctx, call{args: args, stdout: w})
	return err
}

// Hunks returns the diff of two texts, without a header. It stores neither in any repository.
func Hunks(ctx context.Context, before, after string) (string, error) {
	scratch, remove, err := scratchDir()
	if err != nil {
		return "", err
	}
	defer remove()
	for name, content := range map[string]string{"before": before, "after": after} {
		if err := os.WriteFile(filepath.Join(scratch, name), []byte(content), safefile.FileMode); err != nil {
			return "", err
		}
	}
	compare := question("diff", "--no-index", "--text", "--no-color", "--no-ext-diff", "--no-textconv", "--unified=3", "--", "before", "after")
	compare.settings = []string{"core.autocrlf=false", "core.attributesFile=" + os.DevNull}
	diff, _, err := Dir{Path: scratch}.do(ctx, compare)
	if at := strings.Index(diff, "\n@@ "); at >= 0 {
		return diff[at+1:], err
	}
	return "", err
}
