package workspace

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"twofold/internal/agent/redact"
	"twofold/internal/config"
	"twofold/internal/git"
	"twofold/internal/run"
	"twofold/internal/store"
)

const install = `mkdir -p node_modules/dep && cat package.json > node_modules/dep/index.js && echo ran >> "$HOME/setups"`

// queue is a real repository whose runs share spares.
type queue struct {
	*testing.T
	home     string
	repo     git.Repo
	store    store.Store
	spares   *Spares
	settings config.Config
	runs     []*journal
}

type noGuard struct{}

func (noGuard) Around(_ context.Context, do func([]string) error) error { return do(nil) }
func (noGuard) Beside(_ context.Context, do func([]string) error) error { return do(nil) }

func newQueue(t *testing.T) *queue {
	t.Helper()
	home, err := filepath.EvalSymlinks(t.TempDir())
	ok(t, err)
	t.Setenv("HOME", home)
	t.Setenv("XDG_CONFIG_HOME", home)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	q := &queue{T: t, home: home, settings: config.Default()}
	q.settings.Setup = []string{install}
	q.settings.Copy = []string{".env"}
	q.sh(home, `git config --global user.name Ada && git config --global user.email ada@example.com
		git init -q -b main project && cd project && mkdir src && echo one > src/a.txt && echo {} > package.json
		printf 'node_modules\ndist\n.env\n' > .gitignore && echo '* text=auto' > .gitattributes
		git add -A && git commit -qm first && echo KEY=1 > .env`)
	q.repo, err = git.Open(t.Context(), filepath.Join(home, "project"))
	ok(t, err)
	q.store = store.In(q.repo.CommonDir)
	q.spares = NewSpares(q.repo, q.store)
	return q
}

func (q *queue) sh(dir, script string) string {
	q.Helper()
	command := exec.CommandContext(q.Context(), "sh", "-ec", script)
	command.Dir = dir
	output, err := command.CombinedOutput()
	if err != nil {
		q.Fatalf("%s: %v\n%s", script, err, output)
	}
	return strings.TrimSpace(string(output))
}

func (q *queue) newRun() *Set {
	q.Helper()
	id := fmt.Sprint("a", len(q.runs))
	base := git.ID(q.sh(q.repo.Path, "git rev-parse HEAD"))
	j := &journal{current: run.OfTask(run.TaskOrder{}, "main", base), dir: q.store.RunDir(id)}
	ok(q.T, j.Apply(run.Configured{Config: q.settings}, run.Started{ID: id, WorktreeRoot: filepath.Join(q.home, "state", "worktrees")}))
	q.runs = append(q.runs, j)
	return &Set{Journal: j, Repo: q.repo, Guard: noGuard{}, Turns: q.store, Secrets: &redact.Redactor{}, Spares: q.spares}
}

// prepared begins a run, and prepares its own worktree.
func (q *queue) prepared() *Workspace {
	q.Helper()
	w, err := q.newRun().Main(q.Context())
	ok(q.T, err)
	ok(q.T, w.Prepare(q.Context()))
	return w
}

func (q *queue) finish(w *Workspace) {
	q.Helper()
	ok(q.T, errors.Join(w.set.Drop(q.Context(), w.name), w.set.SettleDoubts()))
}

func (q *queue) setups() int { return len(strings.Fields(q.sh(q.home, "cat setups"))) }

func (q *queue) worktrees() (names []string) {
	entries, _ := os.ReadDir(filepath.Join(q.home, "state", "worktrees"))
	for _, entry := range entries {
		if run.IsQueueDir(entry.Name()) {
			names = append(names, entry.Name())
		}
	}
	return names
}

// describe gives all that an agent or a check could find in a worktree.
func (q *queue) describe(w *Workspace) string {
	return q.sh(w.Dir(), `find . ! -name .git | sort | while read -r f; do ls -ld "$f" | cut -c1-10; echo "$f"; [ -d "$f" ] || cksum < "$f"; done
		git status --porcelain; git rev-parse HEAD; git ls-files -v; git for-each-ref refs/worktree refs/bisect`)
}

func TestASpareIsLikeANewWorktree(t *testing.T) {
	for name, one := range map[string]struct {
		inWorktree, inCheckout, setup string
		setups                        int
	}{
		"untouched":                  {setups: 1},
		"edits and output":           {inWorktree: "echo x >> src/a.txt; mkdir dist empty; echo x > dist/out; echo x > new", setups: 1},
		"changes that git overlooks": {inWorktree: `printf 'one\r\n' > src/a.txt; git add -u; chmod 600 package.json; git init -q src`, setups: 1},
		"another branch":             {inWorktree: "git switch -qc other; git rm -q src/a.txt; git commit -qm x; git update-ref refs/worktree/x HEAD", setups: 1},
		"a hidden edit":              {inWorktree: "git update-index --skip-worktree src/a.txt; echo x > src/a.txt", setups: 1},
		"an added dependency":        {inWorktree: "echo x > node_modules/extra.js", setups: 1},
		"a newer base":               {inCheckout: "git mv src lib; git commit -qm next", setups: 1},
		"new attributes":             {inCheckout: "echo '*.txt eol=crlf' > .gitattributes; git commit -qam next", setups: 1},
		"an edited dependency":       {inWorktree: "echo x > node_modules/dep/index.js", setups: 2},
		"a deleted dependency":       {inWorktree: "rm -r node_modules/dep", setups: 2},
		"an edited copy":             {inWorktree: "echo KEY=2 > .env", setups: 2},
		"a newer file to copy":       {inCheckout: "echo KEY=22 > .env", setups: 2},
		"no file to copy":            {inCheckout: "rm .env", setups: 2},
		"a changed manifest":         {inCheckout: "echo '{ }' > package.json; git commit -qam next", setups: 2},
		"a setup that builds":        {setup: install + " && mkdir dist && cp src/a.txt dist", setups: 2},
	} {
		t.Run(name, func(t *testing.T) {
			q := newQueue(t)
			if one.setup != "" {
				q.settings.Setup = []string{one.setup}
			}
			first := q.prepared()
			q.sh(first.Dir(), one.inWorktree)
			q.finish(first)
			q.sh(q.repo.Path, one.inCheckout)
			second := q.prepared()
			equal(t, "directory", second.Dir(), first.Dir())
			equal(t, "setups", q.setups(), one.setups)
			equal(t, "branch", q.sh(second.Dir(), "git branch --show-current"), "twofold/a1")
			q.spares = nil
			fresh := q.prepared()
			equal(t, "content", q.describe(second), q.describe(fresh))
			equal(t, "never committed", second.record().Provided, fresh.record().Provided)
			equal(t, "warnings", q.runs[1].warnings, nil)
		})
	}
}

func TestTheCopyOfAFileThatCameAndWentIsNotPassedOn(t *testing.T) {
	q := newQueue(t)
	q.sh(q.repo.Path, "rm .env")
	first, err := q.newRun().Main(t.Context())
	ok(t, err)
	q.sh(q.repo.Path, "echo KEY=1 > .env")
	ok(t, first.Prepare(t.Context()))
	q.sh(q.repo.Path, "rm .env")
	q.finish(first)
	equal(t, "beside the commit", q.sh(q.prepared().Dir(), "git ls-files --others"), "node_modules/dep/index.js")
}

func TestWorkIsKeptBeforeAWorktreeIsPassedOn(t *testing.T) {
	q := newQueue(t)
	first := q.prepared()
	q.sh(first.Dir(), "echo patched > node_modules/dep/index.js; echo edited > src/a.txt")
	q.finish(first)
	equal(t, "copies", q.sh(q.runs[0].dir, "cat set-aside-files-*/node_modules/dep/index.js; grep -h edited set-aside-*.patch"), "patched\n+edited")
}

func TestWhatIsWrittenInAnUnusedSpareIsKept(t *testing.T) {
	q := newQueue(t)
	first := q.prepared()
	q.finish(first)
	q.sh(first.Dir(), "echo late > src/a.txt")
	second := q.prepared()
	equal(t, "the next run's file", q.sh(second.Dir(), "cat src/a.txt"), "one")
	q.finish(second)
	equal(t, "the copy", q.sh(q.runs[1].dir, "cat set-aside-files-*/src/a.txt"), "late")
	q.sh(first.Dir(), "echo later > notes")
	equal(t, "Close tells", q.spares.Close(t.Context()) != nil, true)
	equal(t, "the last copy", q.sh(q.home, "cat state/kept/queue-*/notes"), "later")
	equal(t, "left", q.worktrees(), nil)
}

func TestOtherCommandsAndThePlannerGetNoPreparation(t *testing.T) {
	q := newQueue(t)
	q.finish(q.prepared())
	set := q.newRun()
	plan, err := set.Open(t.Context(), "a1.plan", set.Journal.Run().Base())
	ok(t, err)
	equal(t, "beside the plan", q.sh(plan.Dir(), "git ls-files --others"), "")
	q.settings.Setup = []string{"true"}
	equal(t, "after another setup", q.sh(q.prepared().Dir(), "git ls-files --others"), ".env")
}

func TestSparesAreNoMoreThanWereInUseAtOnce(t *testing.T) {
	q := newQueue(t)
	for i := range 3 {
		q.settings.Setup = []string{fmt.Sprint("true ", i)}
		q.finish(q.prepared())
	}
	equal(t, "spares", len(q.worktrees()), 1)
}

func TestOnlyTheSparesOfAnEndedQueueAreCleared(t *testing.T) {
	q := newQueue(t)
	stopped := q.prepared()
	q.finish(q.prepared())
	ok(t, ClearSpares(t.Context(), q.repo, q.store))
	equal(t, "while it lives", len(q.worktrees()), 2)

	q.sh(q.home, "cp -R project copy")
	copied, err := git.Open(t.Context(), filepath.Join(q.home, "copy"))
	ok(t, err)
	ok(t, ClearSpares(t.Context(), copied, store.In(copied.CommonDir)))
	equal(t, "from a copy of the repository", len(q.worktrees()), 2)

	ok(t, q.spares.Close(t.Context()))
	equal(t, "at its end", q.worktrees(), []string{filepath.Base(stopped.Dir())})
}

func TestAnOldRecordCannotReachALaterRunsWorktree(t *testing.T) {
	q := newQueue(t)
	first := q.prepared()
	old := q.runs[0].current
	q.finish(first)
	second := q.prepared()
	q.sh(second.Dir(), "echo mine > src/a.txt")
	for _, use := range []func(*Set) error{
		func(s *Set) error { return s.Drop(t.Context(), "a0") },
		func(s *Set) error { return RemoveDeeded(t.Context(), q.repo, s.deeds()) },
		func(s *Set) error { _, err := s.Main(t.Context()); return err },
	} {
		ok(t, use(&Set{Journal: &journal{current: old, dir: q.runs[0].dir}, Repo: q.repo}))
		equal(t, "the later run's edit", q.sh(second.Dir(), "cat src/a.txt"), "mine")
	}
}

// watched is a journal that calls back before and after each save, where a kill would leave what is then on disk.
type watched struct {
	*journal
	look func()
}

func (w watched) Apply(changes ...run.Change) error {
	w.look()
	defer w.look()
	return w.journal.Apply(changes...)
}

func TestEachDirectoryHasOneHolderAtEveryMoment(t *testing.T) {
	q := newQueue(t)
	look := func() {
		for _, dir := range q.worktrees() {
			claims := slices.DeleteFunc(slices.Clone(q.runs), func(j *journal) bool { return j.current.Worktrees()[0].Dir != dir })
			onShelf := q.spares.shelf.Deeds().Has(dir)
			ofItsRun := len(claims) == 1 && store.DeedsIn(claims[0].dir).Has(dir)
			if len(claims) > 1 || onShelf == ofItsRun {
				t.Errorf("%s: %d records, on the shelf %v, its run's %v", dir, len(claims), onShelf, ofItsRun)
			}
		}
	}
	for i := range 3 {
		set := q.newRun()
		set.Journal = watched{q.runs[i], look}
		w, err := set.Main(t.Context())
		ok(t, errors.Join(err, w.Prepare(t.Context())))
		q.finish(w)
	}
	equal(t, "setups", q.setups(), 1)
}
