package gitea_test

import (
	"bytes"
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"twofold/internal/forge"
	"twofold/internal/testkit/forgetest"
	"twofold/internal/testkit/forgetest/giteatest"
)

const workflow = `name: CI
on: [push]
jobs:
  build: {runs-on: scripted, steps: [{run: make}]}
  test: {runs-on: scripted, steps: [{run: make test}]}
`

// runner is the test's own Actions runner, which runs nothing and reports what it is told to.
type runner struct {
	*testing.T
	site        string
	UUID, Token string
}

func (r *runner) call(method string, body giteatest.Fields, answer any) {
	r.Helper()
	encoded, err := json.Marshal(body)
	check(r.T, err)
	request, err := http.NewRequest(http.MethodPost, r.site+"/api/actions/runner.v1.RunnerService/"+method, bytes.NewReader(encoded))
	check(r.T, err)
	request.Header = http.Header{"Content-Type": {"application/json"}, "X-Runner-Uuid": {r.UUID}, "X-Runner-Token": {r.Token}}
	response, err := http.DefaultClient.Do(request)
	check(r.T, err)
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		r.Fatalf("%s: %s", method, response.Status)
	}
	check(r.T, json.NewDecoder(response.Body).Decode(answer))
}

func (r *runner) finishNextJob(result string, log ...string) {
	var fetched struct{ Task struct{ ID string } }
	r.call("FetchTask", giteatest.Fields{}, &fetched)
	var rows []giteatest.Fields
	for _, line := range log {
		rows = append(rows, giteatest.Fields{"time": "2026-01-01T00:00:00Z", "content": line})
	}
	r.call("UpdateLog", giteatest.Fields{"taskId": fetched.Task.ID, "rows": rows, "noMore": true}, &struct{}{})
	r.call("UpdateTask", giteatest.Fields{"state": giteatest.Fields{"id": fetched.Task.ID, "result": result}}, &struct{}{})
}

func TestLogsOfActions(t *testing.T) {
	t.Parallel()
	repository := giteatest.New(t)
	apiPath := "/repos/" + string(repository.Address().Repository)
	clone := forgetest.NewClone(t, repository, forgetest.Owner)
	commit := clone.Commit(".gitea/workflows/ci.yml", workflow)
	clone.Git("push", "origin", "main")

	var registration struct{ Token string }
	check(t, json.Unmarshal(giteatest.Call(t, forgetest.Owner, http.MethodPost, apiPath+"/actions/runners/registration-token", nil), &registration))
	worker := &runner{T: t, site: repository.Address().Site}
	worker.call("Register", giteatest.Fields{"name": "test", "token": registration.Token, "labels": []string{"scripted"}}, &struct{ Runner *runner }{worker})
	worker.finishNextJob("RESULT_SUCCESS", "built")
	worker.finishNextJob("RESULT_FAILURE", strings.Fields(strings.Repeat(strings.Repeat("é", 500)+" ", 600)+"the-end")...)

	wantLog := func(user, text string) {
		t.Helper()
		jobs, err := repository.As(user).FailedJobs(t.Context(), commit)
		if err != nil || len(jobs) != 1 {
			t.Fatalf("%s got %d jobs, %v", user, len(jobs), err)
		}
		job := jobs[0]
		if job.Name != "CI / test (push)" || !strings.HasPrefix(job.URL, worker.site) || !strings.Contains(job.Log, text) || len(job.Log) > forge.MaxLogBytes {
			t.Errorf("%s got %s at %s, with %d bytes of log: %.80s", user, job.Name, job.URL, len(job.Log), job.Log)
		}
	}
	wantLog(forgetest.Writer, "the-end")
	giteatest.Call(t, forgetest.Owner, http.MethodPatch, apiPath, giteatest.Fields{"private": true})
	wantLog(forgetest.Owner, "the-end")
	wantLog(forgetest.Writer, "Failing after")
}
