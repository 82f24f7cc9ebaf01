// Package safefile writes private files so that a crash or a full disk leaves the old content whole.
package safefile

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// Modes for everything that Twofold stores: prompts and logs quote private code.
const (
	DirMode  = 0o700
	FileMode = 0o600
)

const draftSuffix = ".new"

// Write replaces path atomically. The caller must be the file's only writer.
func Write(path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), DirMode); err != nil {
		return err
	}
	draft := path + draftSuffix
	file, err := os.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, FileMode)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	err = errors.Join(err, file.Sync(), file.Close())
	if err != nil {
		_ = os.Remove(draft)
		return err
	}
	return os.Rename(draft, path)
}

// Remove removes a file, if it is there, with any draft that a killed Write left.
func Remove(path string) error {
	return errors.Join(os.RemoveAll(path+draftSuffix), os.RemoveAll(path))
}

// Lock waits for an exclusive lock that frees itself when the process dies.
func Lock(ctx context.Context, path string) (unlock func(), err error) {
	if err := os.MkdirAll(filepath.Dir(path), DirMode); err != nil {
		return nil, err
	}
	lock := flock.New(path, flock.SetPermissions(FileMode))
	if _, err := lock.TryLockContext(ctx, 5*time.Millisecond); err != nil {
		return nil, err
	}
	return func() { _ = lock.Unlock() }, nil
}
