// Package pulls drives the built binary against the real Gitea, and through the real gh against a stand-in for GitHub.
package pulls

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"twofold/internal/fault"
	"twofold/internal/forge"
	"twofold/internal/git"
	"twofold/internal/result"
	"twofold/internal/testkit/forgetest"
	"twofold/internal/testkit/forgetest/giteatest"
	"twofold/internal/testkit/forgetest/githubtest"
	"twofold/internal/testkit/rig"
)

var bin string

func TestMain(m *testing.M) {
	code := rig.MainInMemory(&bin, m.Run)
	giteatest.Stop()
	os.Exit(code)
}

// team is a project on a forge, and one user's clone of it.
type team struct {
	*rig.World
	t       *testing.T
	project forgetest.Repository
}

var forges = map[string]func(testing.TB) forgetest.Repository{"gitea": giteatest.New, "github": githubtest.New}

func onEachForge(t *testing.T, test func(team)) {
	t.Parallel()
	for name := range forges {
		t.Run(name, func(t *testing.T) { onForge(t, name, test) })
	}
}

// onForge is for what does not depend on the kind of forge.
func onForge(t *testing.T, name string, test func(team)) {
	t.Parallel()
	project := forges[name](t)
	owner := joined(t, project, forgetest.Owner, map[string]string{"main.go": numbered(30), ".twofold.toml": "quick = true\nchecks = [\"true\"]\n"})
	owner.Git("push", "--quiet", "--set-upstream", "origin", "main")
	test(owner)
}

func numbered(count int) string {
	var lines strings.Builder
	for i := range count {
		lines.WriteString("// line " + string(rune('a'+i%26)) + strings.Repeat("!", i/26) + "\n")
	}
	return lines.String()
}

func joined(t *testing.T, project forgetest.Repository, user string, files map[string]string) team {
	world := rig.NewWorld(t, bin, files)
	world.Env = append(world.Env, project.Env(user, bin)...)
	world.Write("../home/.gitconfig", world.Read("../home/.gitconfig")+project.GitConfig(user))
	world.Write("../home/.config/twofold/config.toml", world.Read("../home/.config/twofold/config.toml")+project.TwofoldConfig())
	world.Git("remote", "add", "origin", project.RemoteURL())
	return team{World: world, t: t, project: project}
}

// cloneAs gives another user a clone of their own.
func (s team) cloneAs(user string) team {
	other := joined(s.t, s.project, user, nil)
	other.Git("fetch", "--quiet", "origin")
	other.Git("checkout", "--quiet", "-B", "main", "origin/main")
	return other
}

func (s team) commit(file, content string) git.ID {
	s.Write(file, content)
	s.Git("add", "--all")
	s.Git("commit", "--quiet", "--message=Change "+file)
	return git.ID(s.Git("rev-parse", "HEAD"))
}

// commitOn commits a file on a local branch, and switches back.
func (s team) commitOn(branch string) git.ID {
	s.Git("switch", "--quiet", branch)
	commit := s.commit("mine.go", "// by hand\n")
	s.Git("switch", "--quiet", "-")
	return commit
}

// pushTo commits a file on a remote branch.
func (s team) pushTo(branch, file, content string) git.ID {
	s.Git("fetch", "--quiet", "origin")
	s.Git("checkout", "--quiet", "--detach", "origin/"+branch)
	commit := s.commit(file, content)
	s.Git("push", "--quiet", "origin", "HEAD:refs/heads/"+branch)
	return commit
}

func (s team) as(user string) forge.Forge { return s.project.As(user) }

func (s team) check(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s team) pull(number int) forge.Pull {
	s.t.Helper()
	pull, err := s.as(forgetest.Owner).Pull(s.t.Context(), number)
	s.check(err)
	return pull
}

func (s team) threads(number int) []forge.Thread {
	s.t.Helper()
	threads, err := s.as(forgetest.Owner).Threads(s.t.Context(), number)
	s.check(err)
	return threads
}

func (s team) comments(number int) []forge.Comment {
	s.t.Helper()
	comments, err := s.as(forgetest.Owner).PullComments(s.t.Context(), number)
	s.check(err)
	return comments
}

// calls counts the agents' calls so far.
func (s team) calls() int {
	log, _ := os.ReadFile(filepath.Join(s.Work, "calls.log"))
	return bytes.Count(log, []byte("\n"))
}

func (s team) want(what, text string, parts ...string) {
	s.t.Helper()
	for _, part := range parts {
		absent, isNegated := strings.CutPrefix(part, "!")
		if strings.Contains(text, absent) == isNegated {
			s.t.Errorf("%s, against %q:\n%s", what, part, text)
		}
	}
}

// refused runs a command that must exit 2 with a cure, before any call.
func (s team) refused(words string, args ...string) {
	s.t.Helper()
	before := s.calls()
	command := s.Command("twofold", append(args, "--json")...)
	output, _ := command.Output()
	var told struct{ Error fault.Error }
	s.check(json.Unmarshal(output, &told))
	if command.ProcessState.ExitCode() != result.ExitUsage || told.Error.Cure == "" || s.calls() != before {
		s.t.Errorf("twofold %v: %s after %d calls:\n%s", args, command.ProcessState, s.calls()-before, output)
	}
	s.want("the refusal", told.Error.Message+"\n"+told.Error.Cure, words)
}

func (s team) says(args ...string) string {
	s.t.Helper()
	output, err := s.Command("twofold", args...).CombinedOutput()
	if err != nil {
		s.t.Fatalf("twofold %v: %v\n%s", args, err, output)
	}
	return string(output)
}

// wantNoToken looks through all that Twofold and the agents have written.
func (s team) wantNoToken() {
	s.t.Helper()
	for _, entry := range s.Env {
		name, token, _ := strings.Cut(entry, "=")
		if !strings.HasSuffix(name, "_TOKEN") {
			continue
		}
		s.check(filepath.WalkDir(s.Work, func(path string, _ fs.DirEntry, err error) error {
			if content, _ := os.ReadFile(path); bytes.Contains(content, []byte(token)) && filepath.Base(path) != ".gitconfig" {
				s.t.Errorf("%s is in %s", name, path)
			}
			return err
		}))
	}
}
