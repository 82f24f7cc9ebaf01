package forgetest

import (
	"fmt"
	"strings"

	"twofold/internal/forge"
)

func (s *scene) failedJobs() map[string]forge.Job {
	s.Helper()
	jobs, err := s.writer.FailedJobs(s.Context(), s.commit)
	s.check(err)
	byName := map[string]forge.Job{}
	for _, job := range jobs {
		byName[job.Name] = job
	}
	want(s, "jobs with a name of their own", len(byName), len(jobs))
	return byName
}

func testStatuses(s *scene) {
	ctx := s.Context()
	commit := string(s.commit)
	want(s, "status at first", s.repository.Status(commit), nil)
	passed := forge.Status{Passed: true, Description: "Passed", URL: s.openPull().URL}
	s.check(s.writer.SetStatus(ctx, s.commit, passed))
	want(s, "status", s.repository.Status(commit), &passed)

	s.check(s.writer.SetStatus(ctx, s.commit, forge.Status{Description: strings.Repeat("é", 2000)}))
	latest := s.repository.Status(commit)
	want(s, "passed", latest.Passed, false)
	want(s, "a long description keeps its start", strings.HasPrefix(latest.Description, "ééé"), true)
	s.wantFailure("a stranger's status", s.repository.As(Stranger).SetStatus(ctx, s.commit, passed), forge.Forbidden, forge.NotFound)
	want(s, "jobs beside Twofold's status", len(s.failedJobs()), 0)

	for index := range manyItems {
		s.repository.FailJob(commit, fmt.Sprint("job-", index), fmt.Sprint("error ", index))
	}
	firstTry := s.failedJobs()["job-0"]
	want(s, "the first try's log", strings.Contains(firstTry.Log, "error 0"), true)
	s.repository.FailJob(commit, "job-0", "another error")
	jobs := s.failedJobs()
	want(s, "jobs", len(jobs), manyItems)
	want(s, "the second try's log", strings.Contains(jobs["job-0"].Log, "another error"), true)
	want(s, "the tries share an ID", jobs["job-0"].ID == firstTry.ID, false)
}
