package git

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"twofold/internal/proc"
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
			edits = append(edits, Edit{Path: parts[8], InSubmodule: parts[2][0] == 'S' && parts[2][2] == 'M'})
		case 'u':
			edits = append(edits, Edit{Path: strings.SplitN(entry, " ", 11)[10], Unmerged: true})
		}
	}
	return edits, err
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
	swapped := map[string]string{}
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
			case endings[0] == "i/lf" && endings[1] == "w/crlf" && !strings.Contains(info, "text"):
				swapped[path] = "\n"
			}
		}
	}
	return swapped, nil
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
	scratch, err := os.MkdirTemp("", "twofold-index-")
	if err != nil {
		return err
	}
	defer proc.RemoveOnDeath(scratch)()
	defer os.RemoveAll(scratch)
	index := filepath.Join(scratch, "index")
	if err := copyIndex(filepath.Join(gitDir, "index"), index); err != nil && !os.IsNotExist(err) {
		return err
	}
	env := []string{"GIT_INDEX_FILE=" + index}
	if _, _, err := d.do(ctx, call{args: []string{"add", "--all"}, env: env}); err != nil {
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
