package workspace

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"twofold/internal/config"
	"twofold/internal/event"
	"twofold/internal/git"
	"twofold/internal/run"
)

// journal holds a run in memory.
type journal struct {
	current  run.Run
	dir      string
	warnings []string
}

func (j *journal) Run() run.Run     { return j.current }
func (j *journal) Dir() string      { return j.dir }
func (j *journal) Emit(event.Event) {}
func (j *journal) Say(string)       {}
func (j *journal) Note(string)      {}
func (j *journal) Warn(line string) { j.warnings = append(j.warnings, line) }

func (j *journal) Apply(changes ...run.Change) (err error) {
	j.current, err = j.current.After(changes...)
	return err
}

// newPlainWorkspace is a folder with no repository, in a run whose commands have written each of output twice.
func newPlainWorkspace(t *testing.T, output ...string) (*Workspace, *journal) {
	t.Helper()
	j := &journal{current: run.OfTask(run.TaskOrder{}, "", ""), dir: t.TempDir()}
	ok(t, j.Apply(run.Configured{Config: config.Default()}, run.Started{ID: "a1", WorktreeRoot: filepath.Join(t.TempDir(), "worktrees")},
		run.CommandsWrote{Appeared: output}, run.CommandsWrote{Appeared: output}))
	w := &Workspace{set: &Set{Journal: j}, name: "a1", tree: git.Worktree{Dir: git.Dir{Path: t.TempDir()}}}
	return w, j
}

var plainStamp = stamp{Mode: unix.S_IFREG}

// madeBy describes a file whose top is the first part of its name.
func madeBy(by maker, name string) file {
	top, _, inFolder := strings.Cut(name, "/")
	if inFolder {
		top += "/"
	}
	return file{name: name, top: top, stamp: plainStamp, maker: by}
}

func (f file) ofKind(kind uint32) file {
	f.stamp.Mode = kind
	return f
}

func (f file) inTaggedCache() file {
	f.tagged = true
	return f
}

// writeNamed gives each file its own name as its content.
func writeNamed(t *testing.T, dir string, names ...string) {
	t.Helper()
	for _, name := range names {
		path := filepath.Join(dir, name)
		ok(t, os.MkdirAll(filepath.Dir(path), 0o700))
		ok(t, os.WriteFile(path, []byte(name), 0o600))
	}
}

// contentsBelow lists what the files hold, in the order of their paths.
func contentsBelow(t *testing.T, dir string) (contents []string) {
	t.Helper()
	ok(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		content, err := os.ReadFile(path)
		contents = append(contents, string(content))
		return err
	}))
	return contents
}

func ok(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %#v, want %#v", what, got, want)
	}
}

func (j *journal) LogCommand(string, string) (io.Writer, func(string)) {
	return io.Discard, func(string) {}
}
