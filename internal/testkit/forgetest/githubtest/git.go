package githubtest

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"

	"twofold/internal/testkit/tools"
)

// refuseProtected lets a protected branch be made, and then not be moved.
const refuseProtected = `#!/bin/sh
while read -r old new ref; do
	case $old in *[!0]*) ;; *) continue ;; esac
	if [ -f "protected/$ref" ]; then
		echo "error: GH006: Protected branch update failed for $ref." >&2
		exit 1
	fi
done
`

// movePullRefs has refs/pull/N/head follow its branch. Each open pull request from here has a file in followers.
const movePullRefs = `#!/bin/sh
for follower in followers/*; do
	[ -f "$follower" ] && read -r refspec base <"$follower" || continue
	git --git-dir="$base" fetch --quiet --no-tags --no-auto-gc "$PWD" "$refspec" 2>/dev/null
done
exit 0
`

func (r *Repository) gitDir() string { return filepath.Join(r.dir, r.owner, r.name+".git") }

// publish gives a new bare repository GitHub's rules, and makes it known.
func (r *Repository) publish() {
	hooks := filepath.Join(r.gitDir(), "hooks")
	r.writeFile(filepath.Join(hooks, "pre-receive"), refuseProtected)
	r.writeFile(filepath.Join(hooks, "post-receive"), movePullRefs)
	// The pusher's own config may name other hooks.
	r.writeFile(filepath.Join(r.gitDir(), "config"), fmt.Sprintf(
		"[core]\n\tbare = true\n\thooksPath = %q\n[receive]\n\thideRefs = refs/pull\n\tautogc = false\n[uploadpack]\n\tallowAnySHA1InWant = true\n", hooks))
	r.repositories[r.path()] = r
}

func (r *Repository) tryGit(args ...string) (string, error) {
	command := exec.Command(tools.Find("git"), args...)
	command.Dir = r.dir
	command.Env = []string{
		"HOME=" + r.dir, "GIT_CONFIG_NOSYSTEM=1", "GIT_DIR=" + r.gitDir(),
		"GIT_AUTHOR_NAME=GitHub", "GIT_AUTHOR_EMAIL=github@localhost", "GIT_COMMITTER_NAME=GitHub", "GIT_COMMITTER_EMAIL=github@localhost",
	}
	var stderr strings.Builder
	command.Stderr = &stderr
	output, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("git %v: %w: %s%s", args, err, output, &stderr)
	}
	return strings.TrimSpace(string(output)), nil
}

func (r *Repository) git(args ...string) string {
	output, err := r.tryGit(args...)
	r.check(err)
	return output
}

// commit is empty for a name that is no commit's.
func (r *Repository) commit(name string) string {
	id, _ := r.tryGit("rev-parse", "--verify", "--end-of-options", name+"^{commit}")
	return id
}

func (r *Repository) tip(branch string) string { return r.commit("refs/heads/" + branch) }

func (r *Repository) isAncestor(older, newer string) bool {
	_, err := r.tryGit("merge-base", "--is-ancestor", older, newer)
	return err == nil
}

// Protect implements forgetest.Repository.
func (r *Repository) Protect(branch string) {
	defer r.lock()()
	r.protected = append(r.protected, branch)
	r.writeFile(filepath.Join(r.gitDir(), "protected", "refs", "heads", branch), "")
}
