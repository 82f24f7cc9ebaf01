package store

import (
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"twofold/internal/fault"
	"twofold/internal/safefile"
)

// LockQueue keeps a second process from working on the same list of tasks, each of which would then be paid for twice.
func (s Store) LockQueue(name string) (unlock func(), err error) {
	if err := os.MkdirAll(s.Dir, safefile.DirMode); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(s.Dir, "queue-"+name+".lock"), flock.SetPermissions(safefile.FileMode))
	isFree, err := lock.TryLock()
	if err == nil && !isFree {
		err = fault.New(fault.Usage, "this queue is already going in another process", "`twofold watch` shows it, and `twofold stop` ends it")
	}
	return func() {
		_ = os.Remove(lock.Path())
		_ = lock.Unlock()
	}, err
}
