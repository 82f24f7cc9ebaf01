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

// IgnoredIn lists the untracked files in the folders that git ignores.
func (d Dir) IgnoredIn(ctx context.Context, folders []string) ([]string, error) {
	if len(folders) == 0 {
		return nil, nil
	}
	return d.fields(ctx, command(append([]string{"ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--"}, folders...)...))
}

// BesideIndex lists, sorted, all that is untracked, ignored or not. A wholly untracked directory is one entry, which ends in a slash.
func (d Dir) BesideIndex(ctx context.Context) ([]string, error) {
	names, err := d.fields(ctx, command("ls-files", "-z", "--others", "--directory"))
	slices.Sort(names)
	return names, err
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
	for batch := range slices.Chunk(paths, pathsPerCommand) {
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
