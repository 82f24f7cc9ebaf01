package git

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"twofold/internal/fault"
	"twofold/internal/proc"
)

// Repo is the user's checkout and the repository behind it.
type Repo struct {
	Dir
	CommonDir string
	// Prefix is where in the checkout Twofold was started: empty, or a slash path that ends in a slash.
	Prefix string
}

// opened is what Open learns in passing, which saves a process later. It is empty for any other directory.
type opened struct {
	path, gitDir string
	emptyTree    ID
}

// emptyTrees has the empty tree's ID for each object format.
var emptyTrees = map[string]ID{
	"sha1":   "4b825dc642cb6eb9a060e54bf8d69288fbee4904",
	"sha256": "6ef19b41225c5369f1c104d45d8d85efa9b057b53b14b4b9b939dd74decc5321",
}

// Open finds the repository that holds dir.
func Open(ctx context.Context, dir string) (Repo, error) {
	version, err := Version(ctx)
	if err != nil {
		return Repo{}, err
	}
	describe := command("rev-parse", "--path-format=absolute", "--show-toplevel", "--git-common-dir", "--absolute-git-dir", "--show-object-format", "--show-prefix")
	output, _, err := Dir{Path: dir}.do(ctx, describe)
	if refusal, ok := errors.AsType[*fault.Error](err); ok {
		message := refusal.Message
		if strings.Contains(message, "not a git repository") {
			message = dir + " is not in a git repository"
		}
		return Repo{}, fault.New(fault.Usage, message, "run Twofold in a git checkout, name one with -C DIR, or make one with `git init`")
	} else if err != nil {
		return Repo{}, err
	}
	lines := strings.Split(output, "\n")
	common, err := filepath.EvalSymlinks(lines[1])
	if err != nil {
		return Repo{}, err
	}
	checkout := Dir{Path: lines[0], recollection: newRecollection()}
	checkout.opened = opened{path: lines[0], gitDir: lines[2], emptyTree: emptyTrees[lines[3]]}
	repo := Repo{Dir: checkout, CommonDir: common, Prefix: lines[4]}
	err = repo.learnConfigHooks(ctx, version)
	return repo, err
}

// Version returns git's version, or says that git is missing or too old.
func Version(ctx context.Context) (string, error) {
	// merge-tree --write-tree came with 2.38.
	const cure = "install git 2.38 or later"
	if _, err := proc.LookPath("git"); err != nil {
		return "", fault.New(fault.Environment, "git is not installed", cure)
	}
	output, err := Dir{Path: "/"}.line(ctx, command("version"))
	if err != nil {
		return "", err
	}
	version := strings.TrimPrefix(output, "git version ")
	if isOlder(version, 2, 38) {
		return "", fault.New(fault.Environment, output+" is too old", cure)
	}
	return version, nil
}

func isOlder(version string, major, minor int) bool {
	have := make([]int, 2)
	_, err := fmt.Sscanf(version, "%d.%d", &have[0], &have[1])
	return err != nil || slices.Compare(have, []int{major, minor}) < 0
}

// Init makes a repository on branch main, with the given local settings as name and value pairs.
func Init(ctx context.Context, dir string, settings [][2]string) (Repo, error) {
	if err := (Dir{Path: dir}).run(ctx, "init", "--quiet", "--template=", "--initial-branch=main"); err != nil {
		return Repo{}, err
	}
	for _, setting := range settings {
		if err := (Dir{Path: dir}).run(ctx, "config", setting[0], setting[1]); err != nil {
			return Repo{}, err
		}
	}
	return Open(ctx, dir)
}

// HasIdentity says whether git knows who commits here.
func (r Repo) HasIdentity(ctx context.Context) bool {
	return r.run(ctx, "var", "GIT_AUTHOR_IDENT") == nil && r.run(ctx, "var", "GIT_COMMITTER_IDENT") == nil
}

// IsShallow says whether the history is cut off.
func (r Repo) IsShallow(ctx context.Context) (bool, error) {
	answer, err := r.line(ctx, command("rev-parse", "--is-shallow-repository"))
	return answer == "true", err
}

// MissingFilter returns the name and program of a required filter, such as LFS,
// that tracked files use and that is not installed. Both are empty if there is none.
func (r Repo) MissingFilter(ctx context.Context) (name, program string, err error) {
	entries, err := r.fields(ctx, question("config", "-z", "--type=bool", "--get-regexp", `^filter\..*\.required$`))
	if err != nil {
		return "", "", err
	}
	for _, entry := range entries {
		key, required, _ := strings.Cut(entry, "\n")
		name = strings.TrimSuffix(strings.TrimPrefix(key, "filter."), ".required")
		program, err = r.filterProgram(ctx, name)
		if err != nil {
			return "", "", err
		}
		if _, missing := proc.LookPath(program); required != "true" || missing == nil {
			continue
		}
		users, err := r.fields(ctx, call{args: []string{"--no-literal-pathspecs", "ls-files", "-z", "--", ":(attr:filter=" + name + ")"}})
		if err != nil || len(users) > 0 {
			return name, program, err
		}
	}
	return "", "", nil
}

func (r Repo) filterProgram(ctx context.Context, name string) (string, error) {
	for _, key := range []string{"process", "smudge"} {
		line, err := r.line(ctx, question("config", "filter."+name+"."+key))
		if err != nil {
			return "", err
		}
		if quoted, ok := strings.CutPrefix(line, `"`); ok {
			program, _, _ := strings.Cut(quoted, `"`)
			return program, nil
		}
		if words := strings.Fields(line); len(words) > 0 {
			return words[0], nil
		}
	}
	return name, nil
}

// Graph draws the history of HEAD.
func (r Repo) Graph(ctx context.Context) (string, error) {
	return r.line(ctx, command("log", "--graph", "--no-show-signature", "--format=%h %s"))
}
