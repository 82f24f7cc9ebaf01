package github_test

import (
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"twofold/internal/forge"
	"twofold/internal/forge/github"
	"twofold/internal/proc"
	"twofold/internal/testkit/forgetest"
	"twofold/internal/testkit/tools"
)

// with is Owner's client for a site, with more in its environment.
func (s *scene) with(site, program string, variables ...string) forge.Forge {
	address := s.hub.Address()
	address.Site = site
	gh := github.WithGH(program, append(s.hub.WholeEnv(forgetest.Owner), variables...))
	return github.New(address, nil, append(s.hub.Options(forgetest.Owner), gh)...)
}

func TestNoLoginHasItsCure(t *testing.T) {
	s := newEmptyScene(t)
	site := s.hub.Address().Site
	const cure = "gh auth login --hostname github.com"
	_, err := s.with(site, filepath.Join(t.TempDir(), "gh")).Repository(t.Context())
	s.wantFailure(err, forge.NoLogin, "https://cli.github.com", cure)
	_, err = s.with(site, tools.Find("gh"), "GH_TOKEN=").Repository(t.Context())
	s.wantFailure(err, forge.NoLogin, "not logged in", cure)
	_, err = s.with(site, tools.Find("gh"), "GH_TOKEN=", "GH_ENTERPRISE_TOKEN=for-another-host").Repository(t.Context())
	s.wantFailure(err, forge.NoLogin, "not logged in", cure)
	want(s, "gh asked as nobody", len(s.hub.Requests()), 1)
	_, err = s.with(site, tools.Find("gh"), "GH_TOKEN=wrong").Repository(t.Context())
	s.wantFailure(err, forge.NoLogin, "HTTP 401", cure)
}

func TestAnEnterpriseHostIsAskedAtItsOwnPaths(t *testing.T) {
	s := newEmptyScene(t)
	s.hub.Answer("^GET /api/v3/repos/", http.StatusOK, nil, `{"default_branch": "trunk"}`)
	for _, site := range []string{"https://git.example.test", "https://git.example.test:8443"} {
		_, err := s.with(site, tools.Find("gh"), "GH_ENTERPRISE_TOKEN=wrong").Repository(t.Context())
		s.wantFailure(err, forge.NoLogin, "git.example.test", "GH_ENTERPRISE_TOKEN")
		found, err := s.with(site, tools.Find("gh"), "GH_ENTERPRISE_TOKEN=dummy-token-alice").Repository(t.Context())
		s.check(err)
		want(s, "branch", found.DefaultBranch, "trunk")
	}
}

func TestAnUnknownRepositoryIsNotFound(t *testing.T) {
	s := newEmptyScene(t)
	address := s.hub.Address()
	address.Repository = "alice/unknown"
	_, err := github.New(address, nil, s.hub.Options(forgetest.Owner)...).Repository(t.Context())
	s.wantFailure(err, forge.NotFound, "github.com/alice/unknown")
}

func TestTheUsersSettingsDoNotChangeWhatIsRead(t *testing.T) {
	s := newEmptyScene(t)
	client := s.with(s.hub.Address().Site, tools.Find("gh"), "GH_FORCE_TTY=80", "CLICOLOR_FORCE=1", "GH_DEBUG=api", "GH_PAGER=false", "GH_HOST=other.test")
	found, err := client.Repository(t.Context())
	s.check(err)
	want(s, "path", found.Path, s.head.Repository)
}

func TestABodyIsNeverAnArgument(t *testing.T) {
	s := newEmptyScene(t)
	var arguments []string
	ctx := proc.WithTracer(t.Context(), func(_ string, argv, _ []string) { arguments = append(arguments, argv...) })
	s.check(s.owner.PostComment(ctx, s.hub.OpenIssue(forgetest.Owner, "A title", ""), "private words"))
	want(s, "the host is named", slices.Contains(arguments, "--hostname"), true)
	want(s, "the body is shown", strings.Contains(strings.Join(arguments, " "), "private"), false)
}

func TestNoTokenReachesAnError(t *testing.T) {
	s := newEmptyScene(t)
	s.hub.Answer(".", http.StatusBadRequest, nil, `{"message": "neither dummy-token-alice nor gho_dummy will do"}`)
	_, err := s.owner.Repository(t.Context())
	s.wantFailure(err, forge.Rejected, "neither [token] nor [token] will do")
}

func TestWhatIsNoAnswerIsUnavailable(t *testing.T) {
	s := newEmptyScene(t)
	mend := s.hub.Answer(".", http.StatusOK, http.Header{"Content-Type": {"text/html"}}, "<p>Sign in to the network")
	_, err := s.owner.Repository(t.Context())
	s.wantFailure(err, forge.Unavailable, "proxy")
	mend()

	s.hub.Answer(".", http.StatusOK, http.Header{"Content-Length": {"99"}}, "{}")
	_, err = s.owner.Repository(t.Context())
	s.wantFailure(err, forge.Unavailable, "no answer")
}

func TestAMovedRepositoryHasItsCure(t *testing.T) {
	s := newEmptyScene(t)
	s.hub.Answer("^POST /repos/", http.StatusTemporaryRedirect, http.Header{"Location": {"/repositories/1"}}, `{"message": "Moved Permanently"}`)
	s.wantFailure(s.owner.PostComment(t.Context(), 1, "Hello."), forge.Rejected, "git remote set-url")
}

func TestALogIsReadByAGHThatLacksTheFlagForEscapes(t *testing.T) {
	s := newScene(t)
	older := filepath.Join(t.TempDir(), "gh")
	script := "#!/bin/sh\ncase $* in *--allow-escape-sequences*) exit 1 ;; esac\nexec '" + tools.Find("gh") + "' \"$@\"\n"
	s.check(os.WriteFile(older, []byte(script), 0o777))
	s.hub.FailJob(string(s.commit), "test", "it failed")
	jobs, err := s.with(s.hub.Address().Site, older).FailedJobs(t.Context(), s.commit)
	s.check(err)
	want(s, "logs", logs(jobs), []string{"test: it failed"})
}
