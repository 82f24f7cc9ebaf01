package workspace

import (
	"bytes"
	"encoding/gob"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"twofold/internal/project"
	"twofold/internal/run"
	"twofold/internal/safefile"
)

// maker says who wrote a file that lies beside the commit.
type maker uint8

const (
	// bySomeone is an agent or a person: whatever Twofold has not seen appear under its own hands.
	bySomeone maker = iota
	byCopy
	bySetup
	// byCheck is a check, or a setup that failed.
	byCheck
)

func (m maker) provides() bool { return m == byCopy || m == bySetup }

// stamp changes whenever a file does. No program can set Changed back.
type stamp struct {
	Mode              uint32
	Size              int64
	Inode             uint64
	Modified, Changed int64
}

func stampOf(path string) (stamp, error) {
	var stat unix.Stat_t
	if err := unix.Lstat(path, &stat); err != nil {
		return stamp{}, err
	}
	taken := stamp{Mode: uint32(stat.Mode)} //nolint:unconvert // It is narrower on macOS.
	if taken.is(unix.S_IFDIR) {
		return taken, nil // What it holds has stamps of its own.
	}
	taken.Size = stat.Size
	taken.Inode = stat.Ino
	taken.Modified = stat.Mtim.Nano()
	if stat.Nlink == 1 {
		taken.Changed = stat.Ctim.Nano() // pnpm and uv link files from a store, and each new link counts as a change.
	}
	return taken, nil
}

func (s stamp) is(kind uint32) bool { return s.Mode&unix.S_IFMT == kind }

// ledger is what Twofold has seen copy, setup and the checks write in one worktree. It is too large for the run's state.
// Losing it costs only time and disk: setup runs again, and every file counts as somebody's.
type ledger struct {
	Files map[string]entry
	// Commands are those of the setup that last ran to its end.
	Commands []string
	// Spoilt says that something which copy or setup made has been changed or removed.
	Spoilt bool
	// ChangedTracked says that setup also changed tracked files, which have been put back since.
	ChangedTracked bool

	// installed and installedAt stand in for Files in a worktree that the first release set up.
	installed   []string
	installedAt time.Time
}

type entry struct {
	Stamp stamp
	Maker maker
}

func (l ledger) makerOf(name string, now stamp) maker {
	if known, found := l.Files[name]; found && known.Stamp == now {
		return known.Maker
	}
	covers := func(top string) bool {
		return name == top || strings.HasPrefix(name+"/", top) && strings.HasSuffix(top, "/")
	}
	if slices.ContainsFunc(l.installed, covers) && now.Modified <= l.installedAt.UnixNano() {
		return bySetup
	}
	return bySomeone
}

// reliesOn says that copy or setup made the file, and that the checks may need it. Caches may come and go.
func (l ledger) reliesOn(name string) bool {
	return l.Files[name].Maker.provides() && !project.IsCache(name)
}

func (l *ledger) enter(name string, now stamp, by maker) {
	if l.Files == nil {
		l.Files = map[string]entry{}
	}
	l.Files[name] = entry{Stamp: now, Maker: by}
}

func (w *Workspace) ledgerFile() string {
	return filepath.Join(w.set.Journal.Dir(), "ledgers", w.name)
}

func readLedger(path string, record run.Worktree) (read ledger) {
	raw, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return ledger{Spoilt: len(record.Installed) > 0, installed: record.Installed, installedAt: record.InstalledAt}
	}
	if err != nil || gob.NewDecoder(bytes.NewReader(raw)).Decode(&read) != nil {
		return ledger{Spoilt: true}
	}
	return read
}

// spoil has copy and setup run again before the next checks.
func (w *Workspace) spoil() error {
	if w.ledger.Spoilt {
		return nil
	}
	w.ledger.Spoilt = true
	return w.saveLedger()
}

func (w *Workspace) saveLedger() error {
	var encoded bytes.Buffer
	if err := gob.NewEncoder(&encoded).Encode(w.ledger); err != nil {
		return err
	}
	return safefile.Write(w.ledgerFile(), encoded.Bytes())
}
