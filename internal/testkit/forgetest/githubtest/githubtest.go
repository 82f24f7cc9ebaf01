// Package githubtest is a stand-in for GitHub, for the real gh to talk to. It enforces GitHub's documented rules,
// and keeps its commits in real bare repositories. Nothing leaves the machine.
package githubtest

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"twofold/internal/forge"
	"twofold/internal/forge/github"
	"twofold/internal/testkit/forgetest"
	"twofold/internal/testkit/tools"
)

// Actions is a workflow's token. It may write to Owner's repository, but is not told so.
const Actions = "github-actions[bot]"

const (
	site        = "https://github.com"
	tokenPrefix = "dummy-token-"
)

var people = []string{forgetest.Owner, forgetest.Writer, forgetest.Stranger}

// Repository is a forgetest.Repository with what only GitHub has.
type Repository struct {
	*server
	owner, name string

	parent        *Repository
	refusesDrafts bool
	protected     []string
	issues        []*issue
	statuses      []status
	checks        []checkRun
}

var repositoryCount atomic.Int64

// New starts a stand-in that has one repository. It skips the test on a machine without gh.
func New(tb testing.TB) forgetest.Repository {
	tb.Helper()
	return Start(tb)
}

// Start is New for a test of what is GitHub's own.
func Start(tb testing.TB) *Repository {
	tb.Helper()
	gh := tools.Find("gh")
	if gh == "" {
		tools.Skip(tb, "gh is not installed")
	}
	r := &Repository{server: startServer(tb, gh), owner: forgetest.Owner, name: fmt.Sprintf("project%d", repositoryCount.Add(1))}
	defer r.lock()()
	r.git("init", "--bare", "--initial-branch=main", "--template=", r.gitDir())
	r.publish()
	return r
}

func (r *Repository) path() string { return r.owner + "/" + r.name }

func (r *Repository) url() string { return site + "/" + r.path() }

// Address implements forgetest.Repository.
func (r *Repository) Address() forge.Address {
	return forge.Address{Kind: forge.GitHub, Site: site, Repository: forge.Path(r.path())}
}

// RemoteURL implements forgetest.Repository.
func (r *Repository) RemoteURL() string { return r.url() + ".git" }

// TwofoldConfig is empty, since github.com is known by its name.
func (r *Repository) TwofoldConfig() string { return "" }

// Env links gh into bin, unless that is empty.
func (r *Repository) Env(user, bin string) []string {
	if bin != "" {
		if err := os.Symlink(r.gh, filepath.Join(bin, "gh")); !errors.Is(err, fs.ErrExist) {
			r.check(err)
		}
	}
	return []string{
		"GH_CONFIG_DIR=" + r.configDir(), "GH_TOKEN=" + tokenPrefix + user, "GH_TELEMETRY=0", "GH_NO_UPDATE_NOTIFIER=1",
		// Without a token, gh would turn to the machine's keyring.
		"DBUS_SESSION_BUS_ADDRESS=unix:path=" + filepath.Join(r.dir, "no-keyring"),
	}
}

// GitConfig covers the forks too, even those made later. A push that GitHub would refuse is sent to a folder that is not there.
func (r *Repository) GitConfig(user string) string {
	var config strings.Builder
	fmt.Fprintf(&config, "[url %q]\n\tinsteadOf = %s/\n", r.dir+"/", site)
	for _, owner := range people {
		path := owner + "/" + r.name + ".git"
		// The longest match wins, so one test can have several stand-ins.
		fmt.Fprintf(&config, "[url %q]\n\tinsteadOf = %s/%s\n", r.dir+"/"+path, site, path)
		if !mayWrite(user, owner) {
			fmt.Fprintf(&config, "[url %q]\n\tpushInsteadOf = %s/%s\n", r.dir+"/permission-denied/"+path, site, strings.TrimSuffix(path, ".git"))
		}
	}
	return config.String()
}

func mayWrite(user, owner string) bool {
	return user == owner || (owner == forgetest.Owner && (user == forgetest.Writer || user == Actions))
}

// As gives a client whose waits take no time: they move the stand-in's clock on.
func (r *Repository) As(user string) forge.Forge {
	return github.New(r.Address(), nil, r.Options(user)...)
}

// Options are those of As.
func (r *Repository) Options(user string) []github.Option {
	return []github.Option{github.WithGH(r.gh, r.WholeEnv(user)), github.WithClock(&r.clock)}
}

// WholeEnv is all that gh needs, and nothing of the machine's.
func (r *Repository) WholeEnv(user string) []string {
	return append(r.Env(user, ""), "HOME="+r.dir, "PATH="+r.configDir())
}

// Fork implements forgetest.Repository.
func (r *Repository) Fork(user string) forgetest.Repository {
	defer r.lock()()
	fork := &Repository{server: r.server, owner: user, name: r.name, parent: r}
	r.git("clone", "--bare", "--template=", r.gitDir(), fork.gitDir())
	fork.publish()
	return fork
}

// RefuseDrafts makes this a repository whose plan has no draft pull requests.
func (r *Repository) RefuseDrafts() {
	defer r.lock()()
	r.refusesDrafts = true
}
