package target_test

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"twofold/internal/git"
	"twofold/internal/target"
)

// prelude makes the commit "root" on main. `c NAME` commits and tags, and `at REMOTE/BRANCH REV` stands for a fetch.
const prelude = `set -e
git init -q -b main
git config user.name Ada; git config user.email ada@example.com
for remote in origin upstream stranger; do git remote add $remote /nowhere; done
c() { echo $1 > $1; git add $1; git commit -qm $1; git tag $1; }
at() { git update-ref refs/remotes/$1 $2; }
default() { git symbolic-ref refs/remotes/${1%%/*}/HEAD refs/remotes/$1; }
new() { git switch -qc "$@"; }
c root
`

func TestMain(m *testing.M) {
	os.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	os.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	m.Run()
}

func repoFrom(t *testing.T, script string) git.Repo {
	t.Helper()
	shell := exec.Command("sh", "-c", prelude+script)
	shell.Dir = t.TempDir()
	shell.Env = []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}
	if output, err := shell.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	repo, err := git.Open(t.Context(), shell.Dir)
	if err != nil {
		t.Fatal(err)
	}
	return repo
}

func TestBaseAndTrust(t *testing.T) {
	for _, c := range []struct{ name, script, base, trusted string }{
		{"a stale local main", "new mine; c theirs; at origin/main theirs; c own", "theirs", "theirs"},
		{"unpushed commits on main", "at origin/main root; c unpushed; new mine; c own", "unpushed", "unpushed"},
		{"a fork behind its upstream", "at origin/main root; new mine; c theirs; at upstream/master theirs; c own", "theirs", "theirs"},
		{"a remote that says develop", "new develop; c next; at origin/develop root; default origin/develop; new mine; c own", "next", "next"},
		{"a main that is not the default", "at origin/trunk root; default origin/trunk; c other; new mine; c own", "root", "root"},
		{"a local trunk", "git branch -m trunk; new mine; c own", "root", "root"},
		{"a remote with another name", "at stranger/main root; git branch -qu stranger/main; new mine; c theirs; at stranger/main theirs; c own", "theirs", "theirs"},
		{"on main, with unpushed commits", "at origin/main root; git branch -qu origin/main; c unpushed", "root", "root"},
		{"on main, with no remote", "c last", "last", "last"},
		{"a detached HEAD", "at origin/main root; c unpushed; git switch -q --detach; c own", "unpushed", "unpushed"},
		{"a local parent", "new parent; c theirs; new mine --track parent; c own", "theirs", "root"},
		{"a local parent, before the first commit", "new parent; c theirs; new mine --track parent", "theirs", "root"},
		{"a remote parent", "new parent; c theirs; at origin/parent theirs; new mine --track origin/parent; git branch -qD parent; c own", "theirs", "root"},
		{"a parent that main has passed", "new parent; c theirs; git switch -q main; git merge -q parent; c later; new mine; git branch -qu parent; c own", "later", "later"},
		{"a parent that is gone", "new parent; c theirs; new mine --track parent; git branch -qD parent; c own", "root", "root"},
		{"a parent split off and pushed later", "new mine; c lower; git branch parent; at origin/parent lower; git branch -qu origin/parent; c own", "lower", "root"},
		{"its own remote copy", "new mine; c pushed; at origin/mine pushed; git branch -qu origin/mine; c own", "root", "root"},
		{"its copy under another name", "new mine; c pushed; at origin/other pushed; git branch -qu origin/other; c own", "root", "root"},
		{"its copy from before a rebase and a renaming", "new old; c pushed; git switch -q main; c later; git switch -q old; git rebase -q main; at origin/old HEAD; git branch -qu origin/old; git branch -m mine; c own", "later", "later"},
		{"the copy that git push moves", "new x; c pushed; at origin/other pushed; new mine --track origin/other; git branch -qD x; git config push.default upstream; c own", "root", "root"},
		{"somebody's branch under another name", "new x; c theirs; at origin/feature theirs; new look --track origin/feature; git branch -qD x", "root", "root"},
		{"the main of a contributor's fork", "new x; c theirs; at stranger/main theirs; default stranger/main; new look --track stranger/main", "root", "root"},
		{"work on top of a contributor's main", "new x; c theirs; at stranger/main theirs; default stranger/main; new mine; c own", "theirs", "root"},
		{"a deployment of the branch", "new mine; c pushed; at stranger/main pushed; c own", "root", "root"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			repo := repoFrom(t, c.script)
			located, err := target.Locate(t.Context(), repo, target.Selection{NoFix: true})
			if err != nil {
				t.Fatal(err)
			}
			for _, check := range []struct {
				what, want string
				got        git.ID
			}{{"base", c.base, located.Base}, {"trusted commit", c.trusted, located.TrustedCommit()}} {
				if want, _ := repo.Resolve(t.Context(), "refs/tags/"+check.want); check.got != want {
					t.Errorf("the %s of %s is not %s", check.what, located.Title, check.want)
				}
			}
		})
	}
}

func TestAParentIsNotTrustedForWantOfADefaultBranch(t *testing.T) {
	repo := repoFrom(t, "git branch -m parent; new mine --track parent; c own")
	located, err := target.Locate(t.Context(), repo, target.Selection{NoFix: true})
	if err != nil {
		t.Fatal(err)
	}
	nothing, _ := repo.EmptyTree(t.Context())
	if located.TrustedCommit() != nothing || !strings.Contains(strings.Join(located.Warnings, ""), "are not used") {
		t.Errorf("trusts %s, and says %q", located.TrustedCommit(), located.Warnings)
	}
}
