package github_test

import (
	"net/http"
	"strings"
	"testing"

	"twofold/internal/forge"
	"twofold/internal/testkit/forgetest/githubtest"
)

func logs(jobs []forge.Job) []string {
	var texts []string
	for _, each := range jobs {
		texts = append(texts, each.Name+": "+each.Log)
	}
	return texts
}

func TestOneWithheldSourceLosesNoOther(t *testing.T) {
	s := newScene(t)
	commit := string(s.commit)
	s.hub.AddCheck(commit, githubtest.Check{App: githubtest.ActionsApp, Name: "test", Conclusion: "failure", Summary: "1 failed", Log: "its log"})
	s.hub.AddCheck(commit, githubtest.Check{App: "scanner", Name: "scan", Conclusion: "timed_out"})
	s.hub.AddCheck(commit, githubtest.Check{App: githubtest.ActionsApp, Name: "lint", Conclusion: "success"})
	s.hub.AddCheck(commit, githubtest.Check{App: githubtest.ActionsApp, Name: "running"})
	s.hub.AddStatus(commit, "deploy", "error", "no disk")
	s.hub.AddStatus(commit, "docs", "pending", "")
	for withheld, wanted := range map[string][]string{
		"nothing":     {"test: its log", "scan: timed_out", "deploy: no disk"},
		"/logs$":      {"test: 1 failed", "scan: timed_out", "deploy: no disk"},
		"/check-runs": {"deploy: no disk"},
		"/status$":    {"test: its log", "scan: timed_out"},
	} {
		mend := s.hub.Answer(withheld, http.StatusForbidden, nil, "{}")
		jobs, err := s.owner.FailedJobs(t.Context(), s.commit)
		s.check(err)
		want(s, "without "+withheld, logs(jobs), wanted)
		mend()
	}
	s.hub.Answer(".", http.StatusForbidden, nil, "{}")
	_, err := s.owner.FailedJobs(t.Context(), s.commit)
	s.wantFailure(err, forge.Forbidden)
}

func TestALongLogInColourKeepsItsEnd(t *testing.T) {
	s := newScene(t)
	log := strings.Repeat("ok\r\n\r\n", forge.MaxLogBytes) + "\x1b[31mFAIL\x1b[0m\n"
	s.hub.FailJob(string(s.commit), "test", log)
	jobs, err := s.owner.FailedJobs(t.Context(), s.commit)
	s.check(err)
	want(s, "it is the end", jobs[0].Log == log[len(log)-forge.MaxLogBytes:], true)
}
