//go:build linux

package crash

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"twofold/internal/forge"
	"twofold/internal/testkit/forgetest"
	"twofold/internal/testkit/forgetest/githubtest"
)

// team is a trial's project on the stand-in for GitHub, and a colleague with a clone of their own.
type team struct {
	trial     *trial
	project   *githubtest.Repository
	colleague forge.Forge
	clone     string
	// pushed holds the colleague's commits on the pull request's branch.
	pushed     []string
	interfered sync.Once
}

func newTeam(r *trial) *team {
	project := githubtest.Start(r.T)
	c := &team{trial: r, project: project, colleague: project.As(forgetest.Writer), clone: filepath.Join(r.work, "colleague")}
	r.env = append(r.env, project.Env(forgetest.Owner, bin)...)
	gitConfig := filepath.Join(r.work, "home", ".gitconfig")
	must(r.T, os.WriteFile(gitConfig, []byte(read(gitConfig)+project.GitConfig(forgetest.Owner)), 0o666))
	// The forge's side of a push is a child of git here. With a session of its own it outlives a kill, as a server does.
	r.shell(fmt.Sprintf(`git remote add origin %[1]q
		git config remote.origin.receivepack 'setsid git receive-pack'
		git push --quiet --set-upstream origin main
		git clone --quiet %[1]q %[2]q`, project.RemoteURL(), c.clone))
	r.onForge.first(c)
	return c
}

// push commits what a script edits. A new branch starts from main.
func (c *team) push(branch, edit string) {
	commit := c.trial.shellIn(c.clone, fmt.Sprintf(`git fetch --quiet
		git checkout --quiet --detach "$(git rev-parse --quiet --verify origin/%[1]s || echo origin/main)"
		%[2]s
		git add --all
		git commit --quiet --message "A colleague's edit"
		git push --quiet origin HEAD:refs/heads/%[1]s
		git rev-parse HEAD`, branch, edit))
	if branch == pullBranch {
		c.pushed = append(c.pushed, strings.TrimSpace(commit))
	}
}

func (c *team) head() forge.Head {
	return forge.Head{Repository: c.project.Address().Repository, Branch: pullBranch}
}

func (c *team) openPull() {
	_, err := c.colleague.OpenPull(c.trial.Context(), c.head(), "main", forge.PullText{Title: "Speed it up"})
	must(c.trial.T, err)
}

func (c *team) review(body string, comments ...forge.LineComment) {
	pull, err := c.colleague.Pull(c.trial.Context(), pullNumber)
	must(c.trial.T, err)
	must(c.trial.T, c.colleague.PostReview(c.trial.Context(), pullNumber, forge.Review{Commit: pull.Commit, Body: body, Comments: comments}))
}

func (c *team) interfere() {
	if act := c.trial.onForge.meanwhile; act != nil {
		c.interfered.Do(func() { act(c) })
	}
}
