package gitea

import (
	"context"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"twofold/internal/forge"
	"twofold/internal/git"
)

// jobPage matches the page of an Actions job. Its numbers count within the repository and the run, and are not the API's IDs.
var jobPage = regexp.MustCompile(`\A(.+)(/actions/runs/\d+)/jobs/\d+\z`)

type actionsItem struct {
	numbered
	Page string `json:"html_url"`
}

// actionsLog is the end of the log of the job that has this page. It is empty for another CI's, or if the user may not read it.
func (c *client) actionsLog(ctx context.Context, commit git.ID, page string) (string, error) {
	parts := jobPage.FindStringSubmatch(page)
	if parts == nil || !strings.EqualFold(parts[1], c.address.Site+"/"+string(c.address.Repository)) {
		return "", nil
	}
	runPath := parts[2]
	jobPath := strings.TrimPrefix(page, parts[1])
	jobID, err := c.findJob(ctx, commit, runPath, jobPath)
	if unlessUnreadable(err) != nil {
		return "", err
	}
	asked := reading(c.inRepository(fmt.Sprintf("/actions/jobs/%d/logs", jobID)))
	if jobID == 0 {
		// The page's own download takes no token, and so serves only for a public repository.
		asked = reading("/" + escapePath(string(c.address.Repository)) + jobPath + "/logs")
		asked.isPage = true
	}
	asked.isLog = true
	got, err := c.do(ctx, asked)
	// A page of HTML is an invitation to sign in.
	if err != nil || !strings.HasPrefix(got.header.Get("Content-Type"), "text/plain") {
		return "", unlessUnreadable(err)
	}
	return strings.ToValidUTF8(string(got.body), ""), nil
}

// findJob returns a job's ID in the API, or 0. Only the repository's owner may list its runs.
func (c *client) findJob(ctx context.Context, commit git.ID, runPath, jobPath string) (int64, error) {
	runs := c.inRepository("/actions/runs")
	runID, err := c.findByPage(ctx, runs, url.Values{"head_sha": {string(commit)}}, runPath)
	if runID == 0 {
		return 0, err
	}
	return c.findByPage(ctx, fmt.Sprintf("%s/%d/jobs", runs, runID), url.Values{}, jobPath)
}

// findByPage returns the ID of the run or job whose page ends so, or 0.
func (c *client) findByPage(ctx context.Context, path string, query url.Values, pageEnd string) (int64, error) {
	type actionsList struct {
		Runs  []actionsItem `json:"workflow_runs"`
		Jobs  []actionsItem `json:"jobs"`
		Total int           `json:"total_count"`
	}
	seen := 0
	for page := 1; page <= maxPages; page++ {
		query.Set("page", fmt.Sprint(page))
		found, err := get[actionsList](ctx, c, path+"?"+query.Encode())
		if err != nil {
			return 0, err
		}
		items := slices.Concat(found.Runs, found.Jobs)
		for _, one := range items {
			if strings.HasSuffix(one.Page, pageEnd) {
				return one.ID, nil
			}
		}
		seen += len(items)
		if len(items) == 0 || seen >= found.Total {
			break
		}
	}
	return 0, nil
}

// unlessUnreadable drops a refusal, which trying again would not mend. The job's description then stands for its log.
func unlessUnreadable(err error) error {
	if forge.Is(err, forge.NoLogin, forge.Forbidden, forge.NotFound, forge.Rejected) {
		return nil
	}
	return err
}
