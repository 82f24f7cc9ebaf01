package gitea

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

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
		if one.Outcome != failed && one.Outcome != errored {
			continue
		}
		page := c.absolute(one.URL)
		log, err := c.actionsLog(ctx, commit, page)
		if err != nil {
			return nil, err
		}
		jobs = append(jobs, forge.Job{ID: fmt.Sprintf("%s-%d", commit, one.ID), Name: one.Name, URL: page, Log: cmp.Or(log, one.Description)})
	}
	return jobs, nil
}

// absolute completes a link that Gitea Actions gives without a host.
func (c *client) absolute(link string) string {
	site, err := url.Parse(c.address.Site)
	if err != nil || !strings.HasPrefix(link, "/") {
		return link
	}
	return site.Scheme + "://" + site.Host + link
}
