//go:build linux

package crash

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"twofold/internal/forge"
	"twofold/internal/testkit/forgetest"
)

// judge checks what is on the forge, and returns the part that an undisturbed run must have too.
func (c *team) judge(told summary) string {
	return c.judgePull(told) + c.judgeConversation() + c.judgeThreads()
}

// judgePull returns the files of the pull request's head, and whether its status has passed.
func (c *team) judgePull(told summary) string {
	r := c.trial
	pulls, err := c.colleague.PullsFrom(r.Context(), c.head())
	must(r.T, err)
	if len(pulls) != 1 || string(pulls[0].Commit) != told.Head {
		r.Fatalf("want one pull request at %s, and there are %+v", told.Head, pulls)
	}
	history := r.shellIn(c.clone, "git fetch --quiet; git rev-list "+told.Head)
	for _, commit := range c.pushed {
		if !strings.Contains(history, commit) {
			r.Errorf("the pull request has lost the colleague's commit %s", commit)
		}
	}
	status := c.project.Status(told.Head)
	return r.shellIn(c.clone, "git ls-tree "+told.Head) + fmt.Sprintln("passed:", status != nil && status.Passed)
}

// judgeConversation returns the issues that the reviews' bodies and the comments hold.
func (c *team) judgeConversation() string {
	r := c.trial
	said, err := c.colleague.PullComments(r.Context(), pullNumber)
	must(r.T, err)
	said = byTwofold(said)
	reviews := 0
	var issues []string
	for _, one := range said {
		if marker := string(forge.MarkerOf(one.Body)); strings.HasPrefix(marker, "review:") && !strings.HasSuffix(marker, ":more") {
			reviews++
		}
		issues = append(issues, issueMarker.FindAllString(one.Body, -1)...)
	}
	if want := r.onForge; reviews != want.reviews || len(said)-reviews != want.comments {
		r.Errorf("there are %d reviews and %d comments, want %d and %d", reviews, len(said)-reviews, want.reviews, want.comments)
	}
	slices.Sort(issues)
	return fmt.Sprintln(issues)
}

// judgeThreads returns which threads are resolved.
func (c *team) judgeThreads() string {
	r := c.trial
	threads, err := c.colleague.Threads(r.Context(), pullNumber)
	must(r.T, err)
	counts, resolved := map[string]int{}, map[string]bool{}
	for _, thread := range threads {
		counts[thread.File] += len(byTwofold(thread.Comments))
		resolved[thread.File] = thread.IsResolved
	}
	if len(threads) != len(r.onForge.threads) || !maps.Equal(counts, r.onForge.threads) {
		r.Errorf("%d threads hold %v of Twofold's comments, want %v", len(threads), counts, r.onForge.threads)
	}
	return fmt.Sprintln("resolved:", resolved)
}

// byTwofold goes by the login, so that a comment with no marker counts too.
func byTwofold(comments []forge.Comment) []forge.Comment {
	return slices.DeleteFunc(comments, func(one forge.Comment) bool { return one.Author.Login != forgetest.Owner })
}

var issueMarker = regexp.MustCompile(`twofold:issue:[\w:]+`)
