package git

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// OnDisk stands in for the blob of a file in a Draft, which has none yet.
const OnDisk ID = "on-disk"

// Stream gives read a file's content: its blob as it is stored, or the file itself if it is OnDisk.
func (d Dir) Stream(ctx context.Context, file Entry, read func(io.Reader) error) error {
	if file.Blob != OnDisk {
		return d.stream(ctx, command("cat-file", "blob", string(file.Blob)), read)
	}
	path := filepath.Join(d.Path, file.Path)
	info, err := os.Lstat(path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && !info.Mode().IsRegular() {
		// git stores a link as the name of its target. A file that has gone meanwhile is empty.
		target, _ := os.Readlink(path)
		return read(strings.NewReader(target))
	}
	opened, err := os.Open(path)
	if err != nil {
		return err
	}
	defer opened.Close()
	return read(opened)
}

// Sizes returns the size of each file, and reads none of them.
func (d Dir) Sizes(ctx context.Context, files []Entry) ([]int, error) {
	sizes := make([]int, len(files))
	for i, file := range files {
		if file.Blob == OnDisk {
			sizes[i] = d.sizeOnDisk(file.Path)
		}
	}
	blobs, places := storedAmong(files)
	if len(blobs) == 0 {
		return sizes, nil
	}
	answers, err := d.line(ctx, call{args: []string{"cat-file", "--batch-check=%(objectsize)"}, stdin: strings.NewReader(strings.Join(blobs, "\n") + "\n")})
	if err != nil {
		return nil, err
	}
	for i, answer := range strings.Split(answers, "\n") {
		sizes[places[i]], err = strconv.Atoi(answer)
		if err != nil {
			return nil, fmt.Errorf("git cat-file answered %q for %s", answer, files[places[i]].Path)
		}
	}
	return sizes, nil
}

// PeekFiles is Peek for files that may be OnDisk. They are visited in no set order.
func (d Dir) PeekFiles(ctx context.Context, files []Entry, limit int, visit func(index int, start []byte, size int)) error {
	buffer := make([]byte, limit)
	for i, file := range files {
		if file.Blob != OnDisk {
			continue
		}
		err := d.Stream(ctx, file, func(content io.Reader) error {
			count, err := io.ReadFull(content, buffer)
			if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
				return err
			}
			visit(i, buffer[:count], d.sizeOnDisk(file.Path))
			return ctx.Err()
		})
		if err != nil {
			return err
		}
	}
	blobs, places := storedAmong(files)
	return d.Peek(ctx, blobs, limit, func(i int, start []byte, size int) { visit(places[i], start, size) })
}

// storedAmong returns the blobs that git has, and the place of each among the files.
func storedAmong(files []Entry) (blobs []string, places []int) {
	for i, file := range files {
		if file.Blob != OnDisk {
			blobs = append(blobs, string(file.Blob))
			places = append(places, i)
		}
	}
	return blobs, places
}

// sizeOnDisk is 0 for what is not there, and for a submodule.
func (d Dir) sizeOnDisk(name string) int {
	info, err := os.Lstat(filepath.Join(d.Path, name))
	if err != nil || info.IsDir() {
		return 0
	}
	return int(info.Size())
}
