package git

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"

	"twofold/internal/text"
)

// Peek shows visit the first bytes of each named blob, in order and in bounded memory.
// A name is an ID or "COMMIT:PATH"; one that is no blob is passed over. start is only valid during the visit.
func (d Dir) Peek(ctx context.Context, names []string, limit int, visit func(index int, start []byte, size int)) error {
	if len(names) == 0 {
		return nil
	}
	batch := call{args: []string{"cat-file", "--batch=%(objecttype) %(objectsize)"}, stdin: strings.NewReader(strings.Join(names, "\n") + "\n")}
	return d.stream(ctx, batch, func(output io.Reader) error { return readBatch(bufio.NewReader(output), len(names), limit, visit) })
}

// stream gives read a command's output as it comes.
func (d Dir) stream(ctx context.Context, c call, read func(io.Reader) error) error {
	reader, writer := io.Pipe()
	c.stdout = writer
	failed := make(chan error, 1)
	go func() {
		_, _, err := d.do(ctx, c)
		writer.CloseWithError(err)
		failed <- err
	}()
	err := read(reader)
	_, _ = io.Copy(io.Discard, reader)
	if gitErr := <-failed; gitErr != nil {
		return gitErr
	}
	return err
}

func readBatch(batch *bufio.Reader, count, limit int, visit func(index int, start []byte, size int)) error {
	var buffer []byte
	for index := range count {
		header, err := batch.ReadString('\n')
		if err != nil {
			return err
		}
		if strings.HasSuffix(header, " missing\n") || strings.HasSuffix(header, " submodule\n") {
			continue
		}
		var kind string
		var size int
		if _, err := fmt.Sscan(header, &kind, &size); err != nil {
			return fmt.Errorf("git cat-file answered %q: %w", header, err)
		}
		buffer = append(buffer[:0], make([]byte, min(size, limit))...)
		if _, err := io.ReadFull(batch, buffer); err != nil {
			return err
		}
		if _, err := batch.Discard(size - len(buffer) + 1); err != nil {
			return err
		}
		if kind == "blob" {
			visit(index, buffer, size)
		}
	}
	return nil
}

// MaxFileBytes bounds a file that is read out of a commit whole.
const MaxFileBytes = 8 << 20

// ReadFile returns a file of a commit or tree. A symbolic link gives its target's name, never its content.
func (d Dir) ReadFile(ctx context.Context, commit ID, name string) ([]byte, error) {
	if !fs.ValidPath(name) || strings.Contains(name, "\n") {
		return nil, fs.ErrNotExist
	}
	return d.readObject(ctx, string(commit)+":"+name)
}

// Smudged returns a blob as it would be checked out at a path.
func (d Dir) Smudged(ctx context.Context, name string, blob ID) ([]byte, error) {
	var content boundedFile
	_, _, err := d.do(ctx, call{args: []string{"cat-file", "--filters", "--path=" + name, string(blob)}, stdout: &content})
	return content, err
}

// boundedFile fails its writer, and so ends git, past MaxFileBytes.
type boundedFile []byte

func (f *boundedFile) Write(p []byte) (int, error) {
	if len(*f)+len(p) > MaxFileBytes {
		return 0, &text.TooLargeError{Limit: MaxFileBytes}
	}
	*f = append(*f, p...)
	return len(p), nil
}

// Entry is a file of a commit.
type Entry struct {
	Path string
	Blob ID
}

// FilesIn lists the files that a commit has directly in the folders. "." is its root.
func (d Dir) FilesIn(ctx context.Context, commit ID, folders []string) (files []Entry, err error) {
	for batch := range slices.Chunk(folders, pathsPerCommand) {
		args := []string{"ls-tree", "-z", string(commit), "--"}
		for _, folder := range batch {
			args = append(args, folder+"/")
		}
		entries, err := d.fields(ctx, command(args...))
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			// "MODE TYPE ID", a tab and the path.
			described, name, _ := strings.Cut(entry, "\t")
			if words := strings.Fields(described); words[1] == "blob" {
				files = append(files, Entry{Path: name, Blob: ID(words[2])})
			}
		}
	}
	return files, nil
}

func (d Dir) readObject(ctx context.Context, name string) ([]byte, error) {
	var content []byte
	problem := fs.ErrNotExist
	err := d.Peek(ctx, []string{name}, MaxFileBytes, func(_ int, start []byte, size int) {
		content = start
		problem = nil
		if size > MaxFileBytes {
			content = nil
			problem = errors.New(name + " is too large to read")
		}
	})
	if err != nil {
		return nil, err
	}
	return content, problem
}

// Files shows the files of a commit as a file system, without directories.
func (d Dir) Files(ctx context.Context, commit ID) fs.FS {
	return commitFS(func(name string) ([]byte, error) { return d.ReadFile(ctx, commit, name) })
}

type commitFS func(name string) ([]byte, error)

func (read commitFS) Open(name string) (fs.File, error) {
	content, err := read(name)
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: err}
	}
	return blobFile{Reader: strings.NewReader(string(content)), name: path.Base(name)}, nil
}

// blobFile is both the open file and its description.
type blobFile struct {
	*strings.Reader
	name string
}

func (f blobFile) Stat() (fs.FileInfo, error) { return f, nil }
func (f blobFile) Name() string               { return f.name }
func (blobFile) Close() error                 { return nil }
func (blobFile) Mode() fs.FileMode            { return 0o444 }
func (blobFile) ModTime() time.Time           { return time.Time{} }
func (blobFile) IsDir() bool                  { return false }
func (blobFile) Sys() any                     { return nil }

// Ignoring the user's identity and signing keeps private commits from failing or prompting.
var privateIdentity = []string{
	"GIT_AUTHOR_NAME=Twofold", "GIT_AUTHOR_EMAIL=twofold@localhost",
	"GIT_COMMITTER_NAME=Twofold", "GIT_COMMITTER_EMAIL=twofold@localhost",
}

// CommitTree makes a commit for Twofold's own use, which never enters the user's history. parent may be "".
func (d Dir) CommitTree(ctx context.Context, tree, parent ID, message string) (ID, error) {
	args := []string{"commit-tree", "--no-gpg-sign", string(tree)}
	if parent != "" {
		args = append(args, "-p", string(parent))
	}
	return d.id(ctx, call{args: args, env: privateIdentity, stdin: strings.NewReader(message)})
}

// MergeTrees merges two commits without a checkout, and names the files that conflict.
func (d Dir) MergeTrees(ctx context.Context, ours, theirs ID) (tree ID, conflicts []string, err error) {
	c := question("merge-tree", "--write-tree", "-z", "--name-only", "--no-messages", string(ours), string(theirs))
	output, code, err := d.do(ctx, c)
	fields := splitNUL(output)
	switch {
	case err != nil:
		return "", nil, err
	case len(fields) == 0:
		return "", nil, d.failure(c, fmt.Sprintf("%s and %s cannot be merged", ours.Short(), theirs.Short()))
	case code != 0 && len(fields) == 1:
		return "", []string{"(a directory)"}, nil
	}
	return ID(fields[0]), fields[1:], nil
}
