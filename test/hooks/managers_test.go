package hooks

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"twofold/internal/result"
)

const oneFinding = `finding = [{ title = "Off By One." }]` + "\n"

// The history is not conventional, commitlint exists only after `setup`, and the merge is made in a new worktree.
func TestHuskyWithCommitlint(t *testing.T) {
	p := newProject(t, map[string]string{
		".commitlintrc.json": commitlintConfig,
		".husky/commit-msg":  `npx --no -- commitlint --edit "$1"`,
		".twofold.toml":      `commit_prefix = "SHOP-42 "`,
	})
	p.shell("node_modules/.bin/husky")
	p.Script(oneFinding)
	p.Twofold(result.Clean, "run", "Build It.", "--no-merge")
	p.Git("commit", "--allow-empty", "--message=docs: move on")
	p.Twofold(result.Clean, "merge")
	p.wantSubjects("HEAD^..HEAD", "fix(SHOP-42): off By One", "feat(SHOP-42): build one")
	if subject := p.Git("log", "-1", "--format=%s"); !strings.HasPrefix(subject, "Merge branch 'twofold/") {
		t.Errorf("the merge's subject is %q", subject)
	}
}

func TestARuleThatNoMessageMeetsCostsNoCall(t *testing.T) {
	p := newProject(t, map[string]string{
		".commitlintrc.json": `{"extends": ["@commitlint/config-conventional"], "rules": {"signed-off-by": [2, "always", "Signed-off-by:"]}}`,
		".husky/commit-msg":  `npx --no -- commitlint --edit`,
	})
	p.shell("node_modules/.bin/husky")
	stopped := p.Twofold(result.Failed, "run", "Build it", "--planner", "always")
	if !strings.Contains(stopped.Error.Message, "[signed-off-by]") || !strings.Contains(stopped.Error.Cure, "signoff") {
		t.Errorf("the error is %+v", stopped.Error)
	}
	if _, missing := os.Stat(filepath.Join(p.Work, "calls.log")); missing == nil {
		t.Errorf("agents were called: %s", p.Read("../calls.log"))
	}
	p.Git("config", "format.signOff", "true")
	p.Twofold(result.Clean, "resume")
}

func TestLefthook(t *testing.T) {
	p := newProject(t, map[string]string{
		".commitlintrc.json": commitlintConfig,
		"lefthook.yml": `
pre-commit:
  piped: true
  jobs:
    - name: format
      glob: "*.go"
      run: sed -i.old 's/ *$//' {staged_files} && rm *.old
      stage_fixed: true
    - name: lint
      glob: "*.go"
      run: "! grep -H TODO {staged_files}"
prepare-commit-msg:
  jobs:
    - run: echo "Branch - $(git branch --show-current)" >> {1}
commit-msg:
  jobs:
    - run: npx --no -- commitlint --edit {1}
`,
	})
	p.shell("git switch -c SHOP-42; node_modules/.bin/lefthook install")
	hooks := p.shell("cat .git/config .git/hooks/*")
	p.Script(`on = [
  { role = "code", write = { "one.go" = "TODO  \n" } },
  { role = "fix", write = { "one.go" = "done  \n" } },
]`)
	p.Twofold(result.Clean, "run", "Build it")
	if got := p.Read("one.go"); got != "done\n" {
		t.Errorf("one.go has %q", got)
	}
	if prompt := p.shell("cat ../requests/a-fix-*"); !strings.Contains(prompt, "one.go:TODO\n") {
		t.Errorf("the fixer was told %s", prompt)
	}
	if history := p.Git("log", "--format=%b"); strings.Count(history, "Branch - SHOP-42") != 2 {
		t.Errorf("the commit and the merge say %s", history)
	}
	if p.shell("cat .git/config .git/hooks/*") != hooks {
		t.Error("the hooks or the config have changed")
	}
}
