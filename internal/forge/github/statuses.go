package github

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"unicode"

	"twofold/internal/forge"
	"twofold/internal/git"
)

const maxDescriptionCharacters = 140

type statusState string

const (
	statusSuccess statusState = "success"
	statusFailure statusState = "failure"
	statusError   statusState = "error"
)

type status struct {
	ID          int64       `json:"id,omitempty"`
	Name        string      `json:"context"`
	State       statusState `json:"state"`
	Description string      `json:"description"`
	URL         string      `json:"target_url,omitempty"`
}

func (c *client) SetStatus(ctx context.Context, commit git.ID, verdict forge.Status) error {
	description := shorten(strings.Map(withinThreeBytes, verdict.Description), maxDescriptionCharacters)
	wanted := status{Name: forge.StatusName, State: statusFailure, Description: description, URL: verdict.URL}
	if verdict.Passed {
		wanted.State = statusSuccess
	}
	_, err := c.do(ctx, request{
		purpose: "set the status of " + commit.Short(), needs: writeStatuses, effect: sets,
		method: http.MethodPost, path: c.path("/statuses/" + string(commit)), body: encode(wanted),
	})
	return err
}

// withinThreeBytes replaces a character, such as an emoji, for which GitHub refuses a description.
func withinThreeBytes(character rune) rune {
	const lastOfThreeBytes = 0xFFFF
	if character > lastOfThreeBytes {
		return unicode.ReplacementChar
	}
	return character
}

func (c *client) failedStatuses(ctx context.Context, commit git.ID) ([]forge.Job, error) {
	// The combined status has only the latest of each name.
	type combined struct {
		Statuses []status `json:"statuses"`
	}
	path := c.path("/commits/" + string(commit) + "/status")
	pages, err := fetchPages[combined](ctx, c, get(path, "read the statuses of "+commit.Short(), readStatuses))
	var jobs []forge.Job
	for _, page := range pages {
		for _, each := range page.Statuses {
			hasFailed := each.State == statusFailure || each.State == statusError
			if hasFailed && !strings.EqualFold(each.Name, forge.StatusName) {
				jobs = append(jobs, forge.Job{ID: fmt.Sprintf("status-%d", each.ID), Name: each.Name, URL: each.URL, Log: each.Description})
			}
		}
	}
	return jobs, err
}
