package git

import (
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"twofold/internal/proc"
	"twofold/internal/safefile"
)

// Edit is a path that differs from HEAD.
type Edit struct {
	// Path ends in a slash for an untracked repository.
	Path      string
	Untracked bool
	Unmerged  bool
	// InSubmodule says that files inside a submodule changed, which a commit here cannot hold.
	InSubmodule bool
}

// Edits lists what differs from HEAD, ignored files aside. It never writes the index.
func (d Dir) Edits(ctx context.Context) ([]Edit, error) {
	entries, err := d.fields(ctx, command("status", "--porcelain=v2", "-z", "--untracked-files=all", "--no-renames", "--ignore-submodules=none"))
	var edits []Edit
	for _, entry := range entries {
		switch entry[0] {
		case '?':
			edits = append(edits, Edit{Path: entry[2:], Untracked: true})
		case '1':
			parts := strings.SplitN(entry, " ", 9)
			states, submodule, indexMode, fileMode, blob, path := parts[1], parts[2], parts[4], parts[5], parts[7], parts[8]
			// Build output in a submodule is no edit. Nor is a file from before its filter or line-ending rule, which git calls modified for ever.
			if states != ".M" || submodule != "S..U" && (indexMode != fileMode || !holdsBlob(filepath.Join(d.Path, path), blob)) {
				edits = append(edits, Edit{Path: path, InSubmodule: submodule[0] == 'S' && submodule[2] == 'M'})
			}
		case 'u':
			edits = append(edits, Edit{Path: strings.SplitN(entry, " ", 11)[10], Unmerged: true})
		}
	}
	return edits, err
}

// holdsBlob says whether a file is the blob byte for byte, before any filter.
func holdsBlob(path, blob string) bool {
	info, err := os.Lstat(path)
	if err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	sum := sha256.New()
	if len(blob) == 2*sha1.Size {
		sum = sha1.New()
	}
	fmt.Fprintf(sum, "blob %d\x00", info.Size())
	_, err = io.Copy(sum, file)
	return err == nil && hex.EncodeToString(sum.Sum(nil)) == blob
}

// Untracked lists the untracked files, ignored ones included, that match patterns in gitignore syntax.
func (d Dir) Untracked(ctx context.Context, patterns []string) ([]string, error) {
	if len(patterns) == 0 {
		return nil, nil
	}
	args := []string{"ls-files", "-z", "--others", "--ignored"}
	for _, pattern := range patterns {
		args = append(args, "--exclude="+pattern)
	}
	return d.fields(ctx, command(args...))
}

// Ignored returns those of paths that are untracked and ignored.
func (d Dir) Ignored(ctx context.Context, paths []string) ([]string, error) {
	// check-ignore refuses literal pathspecs, so "./" has to keep a leading colon from being magic.
	var input strings.Builder
	for _, path := range paths {
		input.WriteString("./" + path + "\x00")
	}
	c := question("--no-literal-pathspecs", "check-ignore", "-z", "--stdin")
	c.stdin = strings.NewReader(input.String())
	ignored, err := d.fields(ctx, c)
	for i, path := range ignored {
		ignored[i] = strings.TrimPrefix(path, "./")
	}
	return ignored, err
}

// SwappedLineEndings returns those of paths whose files have lost the index's line endings,
// each with the ending that it had.
func (d Dir) SwappedLineEndings(ctx context.Context, paths []string) (map[string]string, error) {
	swapped, converts := map[string]string{}, sync.OnceValue(func() bool { return d.convertsLineEndings(ctx) })
	for batch := range slices.Chunk(paths, 400) {
		entries, err := d.fields(ctx, command(append([]string{"ls-files", "-z", "--eol", "--"}, batch...)...))
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			info, path, _ := strings.Cut(entry, "\t")
			switch endings := strings.Fields(info); {
			case endings[0] == "i/crlf" && (endings[1] == "w/lf" || endings[1] == "w/mixed"):
				swapped[path] = "\r\n"
			case endings[0] == "i/lf" && endings[1] == "w/crlf" && !strings.Contains(info, "text") && !converts():
				swapped[path] = "\n"
			}
		}
	}
	return swapped, nil
}

func (d Dir) convertsLineEndings(ctx context.Context) bool {
	setting, _ := d.line(ctx, question("config", "--type=bool-or-str", "core.autocrlf"))
	return setting == "true" || setting == "input"
}

// Snapshot stores the files as they are, untracked ones and the named ignored ones included, and returns their tree.
func (d Dir) Snapshot(ctx context.Context, ignored []string) (tree ID, err error) {
	err = d.withSnapshot(ctx, ignored, func(_ []string, snapshot ID) error {
		tree = snapshot
		return nil
	})
	return tree, err
}

// withSnapshot stages everything in a copy of the index, which leaves the real one alone
// and, unlike a fresh one, knows which files need not be read.
func (d Dir) withSnapshot(ctx context.Context, ignored []string, use func(env []string, tree ID) error) error {
	gitDir, err := d.gitDir(ctx)
	if err != nil {
		return err
	}
	scratch, remove, err := safefile.TempDir("twofold-index-")
	if err != nil {
		return err
	}
	defer proc.RemoveOnDeath(scratch)()
	defer remove()
	index := filepath.Join(scratch, "index")
	if err := copyIndex(filepath.Join(gitDir, "index"), index); err != nil && !os.IsNotExist(err) {
		return err
	}
	env := []string{"GIT_INDEX_FILE=" + index}
	if err := d.addAll(ctx, env); err != nil {
		return err
	}
	if err := d.stage(ctx, env, ignored); err != nil {
		return err
	}
	tree, err := d.id(ctx, call{args: []string{"write-tree"}, env: env})
	if err != nil {
		return err
	}
	return use(env, tree)
}

// addAll leaves out the nested repositories that have no commit, which git refuses. Looking for them is slow, so it tries without first.
func (d Dir) addAll(ctx context.Context, env []string) error {
	add := call{args: []string{"--no-literal-pathspecs", "add", "--all", "--"}, env: env}
	if _, _, err := d.do(ctx, add); err == nil {
		return nil
	}
	edits, err := d.Edits(ctx)
	if err != nil {
		return err
	}
	for _, edit := range edits {
		if !strings.HasSuffix(edit.Path, "/") {
			continue
		}
		if head, _ := (Dir{Path: filepath.Join(d.Path, edit.Path)}).Head(ctx); head == "" {
			add.args = append(add.args, ":(exclude,literal)"+edit.Path)
		}
	}
	_, _, err = d.do(ctx, add)
	return err
}

// copyIndex keeps the time stamp, by which git tells entries that it cannot trust.
func copyIndex(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	info, err := source.Stat()
	if err != nil {
		return err
	}
	target, err := os.Create(to)
	if err != nil {
		return err
	}
	defer target.Close()
	if _, err := io.Copy(target, source); err != nil {
		return err
	}
	return os.Chtimes(to, info.ModTime(), info.ModTime())
}

func (d Dir) stage(ctx context.Context, env, paths []string) error {
	if len(paths) == 0 {
		return nil
	}
	_, _, err := d.do(ctx, call{args: []string{"update-index", "--add", "--remove", "--replace", "-z", "--stdin"}, env: env, stdin: joinNUL(paths)})
	return err
}
