package gitea

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"

	"twofold/internal/forge"
	"twofold/internal/git"
)

type outcome string

const (
	succeeded outcome = "success"
	failed    outcome = "failure"
	errored   outcome = "error"
)

const maxDescriptionLetters = 255

type status struct {
	// The ID counts the statuses of one commit.
	numbered
	Name        string  `json:"context"`
	Outcome     outcome `json:"status"`
	Description string  `json:"description"`
	URL         string  `json:"target_url"`
}

func (c *client) statusesPath(commit git.ID) string {
	return c.inRepository("/statuses/" + url.PathEscape(string(commit)))
}

func (c *client) SetStatus(ctx context.Context, commit git.ID, verdict forge.Status) error {
	type newStatus struct {
		Name        string  `json:"context"`
		Outcome     outcome `json:"state"`
		Description string  `json:"description"`
		URL         string  `json:"target_url"`
	}
	next := newStatus{Name: forge.StatusName, Outcome: failed, Description: cut(verdict.Description, maxDescriptionLetters), URL: verdict.URL}
	if verdict.Passed {
		next.Outcome = succeeded
	}
	_, err := send(ctx, c, request{method: http.MethodPost, path: c.statusesPath(commit), isRepeatable: true}, next)
	return err
}

func (c *client) FailedJobs(ctx context.Context, commit git.ID) ([]forge.Job, error) {
	// The usual order is by the second, which leaves it open on which page a status falls.
	statuses, err := list[status](ctx, c, reading(c.statusesPath(commit)), url.Values{"sort": {"highestindex"}})
	if err != nil {
		return nil, err
	}
	latest := map[string]status{}
	for _, one := range statuses {
		latest[one.Name] = one
	}
	delete(latest, forge.StatusName)
	var jobs []forge.Job
	for _, one := range slices.SortedFunc(maps.Values(latest), oldestFirst) {
		if one.Outcome == failed || one.Outcome == errored {
			jobs = append(jobs, forge.Job{ID: fmt.Sprintf("%s-%d", commit, one.ID), Name: one.Name, URL: one.URL, Log: one.Description})
		}
	}
	return jobs, nil
}
