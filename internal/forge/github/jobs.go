package github

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"twofold/internal/forge"
	"twofold/internal/git"
)

// actionsApp makes the check runs whose id is also that of a job with a log.
const actionsApp = "github-actions"

type conclusion string

var failedConclusions = []conclusion{"failure", "timed_out"}

type checkRun struct {
	ID         int64      `json:"id"`
	Name       string     `json:"name"`
	URL        string     `json:"html_url"`
	Conclusion conclusion `json:"conclusion"`
	App        struct {
		Slug string `json:"slug"`
	} `json:"app"`
	Output struct {
		Title   string `json:"title"`
		Summary string `json:"summary"`
		Text    string `json:"text"`
	} `json:"output"`
}

// FailedJobs does without a source that the token may not read, as long as it may read the other.
func (c *client) FailedJobs(ctx context.Context, commit git.ID) ([]forge.Job, error) {
	checks, checksErr := c.failedChecks(ctx, commit)
	if checksErr != nil && !isWithheld(checksErr) {
		return nil, checksErr
	}
	statuses, statusesErr := c.failedStatuses(ctx, commit)
	if statusesErr != nil && (checksErr != nil || !isWithheld(statusesErr)) {
		return nil, statusesErr
	}
	return append(checks, statuses...), nil
}

func isWithheld(err error) bool {
	return forge.Is(err, forge.Forbidden, forge.NotFound, forge.Rejected)
}

func (c *client) failedChecks(ctx context.Context, commit git.ID) ([]forge.Job, error) {
	type checkRuns struct {
		Runs []checkRun `json:"check_runs"`
	}
	path := c.path("/commits/" + string(commit) + "/check-runs?filter=latest")
	pages, err := fetchPages[checkRuns](ctx, c, get(path, "read the checks of "+commit.Short(), readChecks))
	if err != nil {
		return nil, err
	}
	var runs []checkRun
	for _, page := range pages {
		runs = append(runs, page.Runs...)
	}
	slices.SortFunc(runs, func(a, b checkRun) int { return cmp.Compare(a.ID, b.ID) })
	var jobs []forge.Job
	for _, run := range runs {
		if !slices.Contains(failedConclusions, run.Conclusion) {
			continue
		}
		log, err := c.logOf(ctx, run)
		if err != nil {
			return nil, err
		}
		jobs = append(jobs, forge.Job{ID: fmt.Sprintf("check-%d", run.ID), Name: run.Name, URL: run.URL, Log: log})
	}
	return jobs, nil
}

func (c *client) logOf(ctx context.Context, run checkRun) (string, error) {
	output := strings.TrimSpace(run.Output.Title + "\n" + run.Output.Summary + "\n" + run.Output.Text)
	summary := cmp.Or(output, string(run.Conclusion))
	if run.App.Slug != actionsApp {
		return summary, nil
	}
	req := get(c.path(fmt.Sprintf("/actions/jobs/%d/logs", run.ID)), "read the log of "+run.Name, readActions)
	req.isLog = true
	answer, err := c.do(ctx, req)
	// A log expires, and is kept on another host, which a firewall may block.
	if isWithheld(err) || forge.Is(err, forge.Unavailable, forge.NoLogin) {
		return summary, nil
	}
	const byteOrderMark = "\uFEFF"
	return cmp.Or(strings.TrimPrefix(string(answer.body), byteOrderMark), summary), err
}
