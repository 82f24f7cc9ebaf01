package safefile

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

// TempDir makes a private temporary directory, which is locked until remove is called.
// It first removes the unlocked ones with the same prefix: their makers were killed.
func TempDir(prefix string) (dir string, remove func(), err error) {
	entries, _ := os.ReadDir(os.TempDir())
	for _, entry := range entries {
		if entry.IsDir() && strings.HasPrefix(entry.Name(), prefix) {
			if remove, err := claim(filepath.Join(os.TempDir(), entry.Name())); err == nil {
				remove()
			}
		}
	}
	// Another process may take the new directory for an abandoned one before it is locked.
	for range 5 {
		dir, err = os.MkdirTemp("", prefix)
		if err != nil {
			break
		}
		remove, err = claim(dir)
		if err == nil {
			break
		}
		_ = os.Remove(dir)
	}
	return dir, remove, err
}

func claim(dir string) (remove func(), err error) {
	handle, err := os.OpenFile(dir, os.O_RDONLY|syscall.O_DIRECTORY|syscall.O_NOFOLLOW, 0)
	if err != nil {
		return nil, err
	}
	err = syscall.Flock(int(handle.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
	if err == nil {
		_, err = os.Stat(dir)
	}
	if err != nil {
		_ = handle.Close()
		return nil, err
	}
	return func() {
		_ = os.RemoveAll(dir)
		_ = handle.Close()
	}, nil
}
