//go:build linux

package crash

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"twofold/internal/result"
)

// summary is the part of the JSON result that is compared.
type summary struct {
	ID      string
	Outcome result.Outcome
	Head    string
	Rounds  int
	Usage   struct{ USD float64 }
	Error   struct{ Message string }
}

// ending is what a trial has in common with an undisturbed one.
type ending struct {
	rounds  int
	files   map[string]string
	git     string
	answers []string
	forge   string
}

// watchCall checks, as a call is made again, that it has no stored answer and that its last try's edits are still there.
func (r *trial) watchCall(message arrival) {
	switch {
	case strings.HasPrefix(message.Place, afterEdits):
		r.edits[message.Prompt] = filesIn(message.Dir)
	case strings.HasPrefix(message.Place, beforeCall):
		if r.answered(message.Prompt) {
			r.Errorf("a finished call was repeated: %s", message.Place)
		}
		if left, now := r.edits[message.Prompt], filesIn(message.Dir); left != nil && message.Writes && !maps.Equal(now, left) {
			r.Errorf("edits were lost %s: it left %q and now finds %q", message.Place, left, now)
		}
		delete(r.edits, message.Prompt)
	}
}

// answered says that every call with this prompt has its answer. Two rounds may ask QA the very same.
func (r *trial) answered(prompt string) bool {
	return !slices.ContainsFunc(r.inRuns("calls/*/prompt.txt"), func(path string) bool {
		return read(path) == prompt && read(filepath.Join(filepath.Dir(path), "answer.json")) == ""
	})
}

func (r *trial) noteStoredAnswers() {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	for _, path := range r.inRuns("calls/*/answer.json") {
		if info, err := os.Stat(path); err == nil && r.stored[path].IsZero() {
			r.stored[path] = info.ModTime()
		}
	}
}

var commitInKey = regexp.MustCompile(`-[0-9a-f]{8}$|^(conflict)-.*`)

// judge checks all that needs no other run to compare with.
func (r *trial) judge() ending {
	told := r.results[len(r.results)-1]
	end := ending{
		rounds: told.Rounds, files: filesIn(r.repo),
		git: r.shell(`git rev-parse HEAD^{tree}; git log --first-parent --format=%s | cut -d/ -f1; git for-each-ref --format='%(refname)'
			git ls-files --stage; git status --porcelain --branch; git fsck --no-dangling --no-progress`),
	}
	for _, files := range []map[string]string{r.files, userFiles} {
		for name, want := range files {
			if got, exists := end.files[name]; got != want || exists && want == "" {
				r.Errorf("%s holds %q, want %q", name, got, want)
			}
		}
	}
	if got := r.shell("git stash list --format=%H; git show :notes.txt"); got != r.stash+"notes\nstaged\n" {
		r.Errorf("the stash and the staged file are %q", got)
	}
	for path, written := range r.stored {
		if info, err := os.Stat(path); err != nil || !info.ModTime().Equal(written) {
			r.Errorf("a stored answer was replaced: %s", path)
		}
	}
	for _, path := range r.inRuns("calls/*/answer.json") {
		end.answers = append(end.answers, commitInKey.ReplaceAllString(filepath.Base(filepath.Dir(path)), "$1"))
	}
	slices.Sort(end.answers)
	// An answer that crosses with Ctrl-C's signal is paid for, and not used.
	if extra := r.cost() - float64(len(end.answers)); extra < 0 || extra > 0 && !*ctrlC {
		r.Errorf("%d answers at $1 were counted as $%g", len(end.answers), r.cost())
	}
	if left := r.leftBehind(); len(left) > 0 {
		r.Errorf("left behind:\n%s", strings.Join(left, "\n"))
	}
	if r.team != nil {
		end.forge = r.team.judge(told)
	}
	return end
}

// cost takes each run's last total, since a revision's includes all before it.
func (r *trial) cost() (usd float64) {
	totals := map[string]float64{}
	for _, told := range r.results {
		totals[told.ID] = told.Usage.USD
	}
	for _, total := range totals {
		usd += total
	}
	return usd
}

func (r *trial) compare(got, want ending) {
	if got.rounds != want.rounds || got.git != want.git || got.forge != want.forge || !maps.Equal(got.files, want.files) {
		r.Errorf("the run ended with\n%+v\nand an undisturbed one with\n%+v", got, want)
	}
	// A coder that starts late finds the other's work in place, and has no conflict.
	if !slices.Contains(got.answers, "conflict") {
		want.answers = slices.DeleteFunc(slices.Clone(want.answers), func(key string) bool { return key == "conflict" })
	}
	if !slices.Equal(got.answers, want.answers) {
		r.Errorf("the run paid for\n%q\nand an undisturbed one for\n%q", got.answers, want.answers)
	}
}

var debris = regexp.MustCompile(`\.lock$|\.new$|^(MERGE|CHERRY_PICK)_HEAD$|round-\d+\.md$`)

func (r *trial) leftBehind() (left []string) {
	for _, pid := range r.processes() {
		left = append(left, "the process "+procFile(strconv.Itoa(pid), "cmdline"))
	}
	for _, dir := range []string{"tmp", "home/.local/state/twofold/worktrees", "repo/.git/worktrees"} {
		paths, _ := filepath.Glob(filepath.Join(r.work, dir, "*"))
		left = append(left, paths...)
	}
	store := filepath.Join(r.repo, ".git", "twofold")
	must(r.T, filepath.WalkDir(filepath.Dir(store), func(path string, entry fs.DirEntry, err error) error {
		// Twofold's own locks are the kernel's, on files that stay.
		if err == nil && debris.MatchString(entry.Name()) && (filepath.Dir(path) != store || filepath.Ext(path) != ".lock") {
			left = append(left, path)
		}
		return err
	}))
	return left
}

// filesIn reads a checkout, which in these scenarios has no folders.
func filesIn(dir string) map[string]string {
	files := map[string]string{}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if entry.Name() != ".git" {
			files[entry.Name()] = read(filepath.Join(dir, entry.Name()))
		}
	}
	return files
}
