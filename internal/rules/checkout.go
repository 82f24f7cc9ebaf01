package rules

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"

	"twofold/internal/git"
)

// disk is the files below a directory.
type disk struct{ root string }

func (d disk) lstat(name string) (node, error) {
	path := filepath.Join(d.root, name)
	info, err := os.Lstat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) || errors.Is(err, syscall.ENAMETOOLONG):
		return node{}, errMissing
	case err != nil:
		return node{}, err
	case info.Mode().IsRegular():
		return node{kind: regular}, nil
	case info.IsDir():
		return node{kind: folder}, nil
	case info.Mode()&fs.ModeSymlink == 0:
		return node{kind: special}, nil
	}
	target, err := os.Readlink(path)
	return node{kind: link, target: target}, err
}

func (d disk) list(folder string) (names []string, err error) {
	entries, err := os.ReadDir(filepath.Join(d.root, folder))
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names, err
}

func (d disk) head(name string) ([]byte, error) {
	opened, err := os.Open(filepath.Join(d.root, name))
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	return io.ReadAll(io.LimitReader(opened, readBytes))
}

// checkout is the user's files as they are now. Git is asked for each list once, and only if it is needed.
type checkout struct {
	disk
	// tracked is sorted.
	tracked   func() ([]string, error)
	untracked func() ([]string, error)
	ignored   func() ([]string, error)
}

func newCheckout(ctx context.Context, dir git.Dir) checkout {
	once := func(list func(context.Context) ([]string, error)) func() ([]string, error) {
		return sync.OnceValues(func() ([]string, error) {
			names, err := list(ctx)
			slices.Sort(names)
			return names, err
		})
	}
	return checkout{disk: disk{root: dir.Path}, tracked: once(dir.ListTracked), untracked: once(dir.ListNew), ignored: once(dir.ListIgnored)}
}

func (c checkout) standing(name string) (standing, error) {
	names, err := c.tracked()
	_, isTracked := slices.BinarySearch(names, name)
	if isTracked || err != nil {
		return tracked, err
	}
	names, err = c.ignored()
	for ; name != "."; name = path.Dir(name) {
		// Some disks give a file under any letter case.
		isName := func(one string) bool { return strings.EqualFold(strings.TrimSuffix(one, "/"), name) }
		if slices.ContainsFunc(names, isName) {
			return ignored, err
		}
	}
	return untracked, err
}

func (c checkout) names() (all []string, err error) {
	for _, list := range []func() ([]string, error){c.tracked, c.untracked, c.ignored} {
		names, err := list()
		if err != nil {
			return nil, err
		}
		all = append(all, names...)
	}
	return all, nil
}
