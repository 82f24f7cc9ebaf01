package outside

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"twofold/internal/text"
)

// MaxBytes bounds a document, as it is on disk.
const MaxBytes = 4 << 20

// ErrEditedMeanwhile says that a file is no longer as it was read.
var ErrEditedMeanwhile = errors.New("it was edited meanwhile")

// File is a document as it was read.
type File struct {
	path string
	mode fs.FileMode
	raw  []byte
}

// Read follows links, and refuses what is not a file of text.
func Read(path string) (file File, err error) {
	file.path, err = filepath.EvalSymlinks(path)
	if err != nil {
		return file, err
	}
	info, err := os.Stat(file.path)
	if err != nil {
		return file, err
	}
	if !info.Mode().IsRegular() {
		return file, errors.New("it is not a regular file")
	}
	file.mode = info.Mode().Perm()
	file.raw, err = text.ReadBytes(file.path, MaxBytes)
	if err == nil && bytes.IndexByte(file.Text(), 0) >= 0 {
		return file, errors.New("it is not text")
	}
	return file, err
}

// Text is the file's content in its Plain form.
func (f File) Text() []byte { return Plain(f.raw) }

// Rewrite gives the file another text in one step, with the encoding, line ends and permissions that it has.
func (f File) Rewrite(plain []byte) error {
	draft := filepath.Join(filepath.Dir(f.path), "."+filepath.Base(f.path)+".twofold")
	_ = os.Remove(draft) // A killed run's.
	defer func() { _ = os.Remove(draft) }()
	if err := writeNew(draft, inFormOf(f.raw, plain), f.mode); err != nil {
		return err
	}
	now, err := Read(f.path)
	if err != nil || now.mode != f.mode || !bytes.Equal(now.raw, f.raw) {
		return ErrEditedMeanwhile
	}
	return os.Rename(draft, f.path)
}

func writeNew(path string, content []byte, mode fs.FileMode) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	return errors.Join(err, file.Chmod(mode), file.Sync(), file.Close())
}
