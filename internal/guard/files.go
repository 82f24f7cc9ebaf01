package guard

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"
)

// file is one version of a file, link or directory. The zero value is a missing one.
type file struct {
	Exists bool
	Mode   fs.FileMode
	// Content is the target, for a link.
	Content string
	// Unreadable marks what cannot be copied, and so is left alone.
	Unreadable bool
}

// files holds a version for each absolute path.
type files map[string]file

// readFiles reads root and all below it. It follows no links.
func readFiles(root string) files {
	found := files{root: {}}
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && entry.Name() == ".git" {
			return fs.SkipDir // Shared hooks are often a repository of their own.
		}
		found[path] = readFile(path)
		return nil
	})
	return found
}

func readFile(path string) file {
	info, err := os.Lstat(path)
	if err != nil {
		return file{Unreadable: !errors.Is(err, fs.ErrNotExist)}
	}
	found := file{Exists: true, Mode: info.Mode()}
	switch info.Mode().Type() {
	case fs.ModeDir:
	case fs.ModeSymlink:
		found.Content, err = os.Readlink(path)
	case 0:
		var content []byte
		content, err = os.ReadFile(path)
		found.Content = string(content)
	default:
		err = errors.ErrUnsupported
	}
	found.Unreadable = err != nil
	return found
}

// writeFiles turns the sorted paths from their versions in now to those in wanted.
func writeFiles(paths []string, now, wanted files) error {
	for _, path := range slices.Backward(paths) {
		// A rename replaces a file or a link, but not a directory.
		replaceable := wanted[path].Exists && wanted[path].Mode.IsDir() == now[path].Mode.IsDir()
		if replaceable || !now[path].Exists {
			continue
		}
		err := os.Remove(path)
		if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTEMPTY) {
			return err
		}
	}
	for _, path := range paths {
		if err := writeFile(path, now[path], wanted[path]); err != nil {
			return err
		}
	}
	return nil
}

func writeFile(path string, now, wanted file) error {
	if !wanted.Exists {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	if wanted.Mode.IsDir() {
		return errors.Join(os.MkdirAll(path, 0o700), os.Chmod(path, wanted.Mode))
	}
	if now.Exists && now.Mode.IsRegular() && wanted.Mode.IsRegular() && now.Content == wanted.Content {
		return os.Chmod(path, wanted.Mode)
	}
	draft := path + ".twofold-new"
	_ = os.Remove(draft)
	if err := create(draft, wanted); err != nil {
		_ = os.Remove(draft)
		return err
	}
	return os.Rename(draft, path)
}

func create(path string, wanted file) error {
	if wanted.Mode.Type() == fs.ModeSymlink {
		return os.Symlink(wanted.Content, path)
	}
	created, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = created.WriteString(wanted.Content)
	return errors.Join(err, created.Chmod(wanted.Mode), created.Sync(), created.Close())
}
