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
	"strings"
)

// Status is how a checkout differs from its HEAD, ignored files aside.
type Status struct {
	Head ID
	// Branch is "" on a detached HEAD.
	Branch Branch
	Edits  []Edit
}

// Edit is a path that differs from HEAD.
type Edit struct {
	// Path ends in a slash for an untracked repository.
	Path      string
	Untracked bool
	Unmerged  bool
	// Staged says that the index differs from HEAD, and Unstaged that a tracked file differs from the index.
	Staged, Unstaged bool
	// Submodule is the commit that HEAD records, if the path is a submodule there and is checked out.
	Submodule ID
	// InSubmodule says that files inside a submodule changed, which a commit here cannot hold.
	InSubmodule bool
}

// IsRepository says that the path is an untracked repository.
func (e Edit) IsRepository() bool { return strings.HasSuffix(e.Path, "/") }

// EditedPaths lists the paths of the edits.
func EditedPaths(edits []Edit) []string {
	paths := make([]string, len(edits))
	for i, edit := range edits {
		paths[i] = edit.Path
	}
	return paths
}

// Edits is Status for a caller that knows where HEAD is.
func (d Dir) Edits(ctx context.Context) ([]Edit, error) {
	status, err := d.Status(ctx)
	return status.Edits, err
}

// Status never writes the index.
func (d Dir) Status(ctx context.Context) (status Status, err error) {
	entries, err := d.fields(ctx, command("status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--untracked-files=all", "--no-renames", "--ignore-submodules=none"))
	for _, entry := range entries {
		switch entry[0] {
		case '#':
			status.readHeader(entry)
		case '?':
			status.Edits = append(status.Edits, Edit{Path: entry[2:], Untracked: true})
		case '1':
			if edit, differs := d.trackedEdit(entry); differs {
				status.Edits = append(status.Edits, edit)
			}
		case 'u':
			status.Edits = append(status.Edits, Edit{Path: strings.SplitN(entry, " ", 11)[10], Unmerged: true})
		}
	}
	return status, err
}

func (s *Status) readHeader(header string) {
	if head, found := strings.CutPrefix(header, "# branch.oid "); found && head != "(initial)" {
		s.Head = ID(head)
	}
	if branch, found := strings.CutPrefix(header, "# branch.head "); found && branch != "(detached)" {
		s.Branch = Branch(branch)
	}
}

// trackedEdit reads "1 XY SUBMODULE HEAD-MODE INDEX-MODE FILE-MODE HEAD-ID INDEX-ID PATH".
func (d Dir) trackedEdit(entry string) (edit Edit, differs bool) {
	parts := strings.SplitN(entry, " ", 9)
	states := parts[1]
	submodule := parts[2]
	edit = Edit{Path: parts[8], Staged: states[0] != '.', Unstaged: states[1] != '.', InSubmodule: submodule[0] == 'S' && submodule[2] == 'M'}
	if Mode(parts[3]) == SubmoduleMode && isCheckout(filepath.Join(d.Path, edit.Path)) {
		edit.Submodule = ID(parts[6])
	}
	if states != ".M" {
		return edit, true
	}
	// Build output in a submodule is no edit. Nor is a file from before its filter or line-ending rule, which git calls modified for ever.
	sameMode := parts[4] == parts[5]
	unchanged := submodule == "S..U" || sameMode && holdsBlob(filepath.Join(d.Path, edit.Path), parts[7])
	return edit, !unchanged
}

func isCheckout(dir string) bool {
	_, err := os.Lstat(filepath.Join(dir, ".git"))
	return err == nil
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
