package report

import (
	"io"
	"strings"
	"testing"
	"unicode/utf8"

	"twofold/internal/forge"
	"twofold/internal/issue"
	"twofold/internal/protocol"
	"twofold/internal/report/sample"
	"twofold/internal/result"
)

func delivered() result.Result {
	run := sample.Disputed()
	run.Outcome = result.Clean
	run.Issue = 7
	run.Quick = true
	run.Issues = run.Issues[:2]
	run.Issues[0].Proof = &issue.Proof{Valid: true}
	run.Issues[1].State = issue.Deferred
	run.NotChecked = []string{"tools/gen.py"}
	run.Assumptions = []protocol.Assumption{{By: "planner", Text: "A key is an API token."}}
	run.Revisions = []protocol.Revision{{Text: "Make it 200\nThe second line"}}
	run.Diffstat = &result.Diffstat{Files: 1, Insertions: 2, Deletions: 1, Largest: []result.FileStat{{File: "api/limit.go", Insertions: 2, Deletions: 1}}}
	return run
}

func wantInOrder(t *testing.T, got string, wanted ...string) {
	t.Helper()
	rest := got
	for _, want := range wanted {
		_, after, found := strings.Cut(rest, want)
		if !found {
			t.Fatalf("missing %q, or it is out of order, in:\n%.6000s", want, got)
		}
		rest = after
	}
}

func TestPullBodyTellsTheRun(t *testing.T) {
	run := delivered()
	run.Subtasks[0].Summary = "Added `" + run.Worktree + "-limiter/api/limit.go`, as in /home/ann/notes.md."
	got := PullBody(run, "")
	wantInOrder(t, got, "Allow 100 requests", "Added `api/limit.go`", "Changed 1 file, +2 -1", "\nCloses #7\n",
		"Commit 9f8e7d6c5b passed review by claude:opus and codex (a quick review", "passed: `go test ./...`", "as it did before the change: `make lint`",
		"`docs/flow.png`: binary", "`tools/gen.py`", "A key is an API token.", "never reset (medium, `api/limit.go:42`), proved by a test",
		"Deferred", "maintains it (high): Each request", "refutes it: The only caller", "- Make it 200\n")
	wantNone(t, got, "NOT", "The second line", "/state/", "/home/", "$", "notes.txt")
}

func TestAForcedPullSaysFirstThatItHasNotPassed(t *testing.T) {
	run := sample.Disputed()
	run.Outcome = result.Forced
	run.Checks[0].Passed = false
	got := PullBody(run, "## Summary")
	wantInOrder(t, got, "has NOT passed", "A check fails: `go test ./...`", "Needs a decision: Allow writes", "## Summary", "with no sign-off")
	wantNone(t, UpdatedPullBody(delivered(), got), "NOT")
	wantInOrder(t, UpdatedPullBody(run, "Mine"), "has NOT passed", "Mine")
}

func TestOnlyTheUsersOwnTaskClosesIssues(t *testing.T) {
	for task, want := range map[string]string{
		"Fix #12": "Fix #12",
		"Add a flag. Closes a/b#3, fixes #4 (@ann)":   "Closes a/b#3|fixes #4",
		"Add it\r\n\r\n- Resolves: #5 and closes #6":  "Resolves: #5|closes #6",
		"See #12, but do not fix #13":                 "",
		"Parse this: `fixes #1`\n```\nCloses #2\n```": "",
	} {
		if got := strings.Join(closingLines(result.Result{Task: task}), "|"); got != want {
			t.Errorf("%q: got %q, want %q", task, got, want)
		}
		if got := strings.Join(closingLines(result.Result{Task: task, Issue: 9}), "|"); got != "Closes #9" {
			t.Errorf("%q from an issue: got %q", task, got)
		}
	}
}

func TestPullTitle(t *testing.T) {
	for _, c := range []struct {
		title string
		issue int
		want  string
	}{
		{"Fix #12 for @ann", 0, "Fix #12 for @ann"},
		{"Fix #12 for @ann", 7, "Fix #\u200b12 for @\u200bann"},
		{"WIP: Add\n`--csv`", 7, "Add `--csv`"},
		{strings.Repeat("a", 192) + " fix #1234", 0, strings.Repeat("a", 192) + " fix #…"},
		{"", 0, "Twofold run r1"},
	} {
		if got := PullTitle(result.Result{ID: "r1", Title: c.title, Issue: c.issue}); got != c.want {
			t.Errorf("%q: got %q", c.title, got)
		}
	}
}

const pullTemplate = "Thanks!\r\n\r\n## Type of change\r\n- [x] Bug fix\r\n\r\n## What does this change?\r\n<!--\r\n# Tests\r\nSuch as: fixes #123\r\n-->\r\n" +
	"How was this change tested?\r\n---\r\n\r\n**Related issue**\r\nSee #5\r\n\r\n## Checklist\r\n- [ ] I added tests\r\n```\r\n## Summary"

func TestPullBodyFollowsATemplate(t *testing.T) {
	got := PullBody(delivered(), strings.Replace(pullTemplate, "-->\r\n", "-->\r\n\r\n", 1))
	wantInOrder(t, got, "Thanks!", "- [ ] Bug fix", "## What does this change?", "# Tests", "-->", "Allow 100 requests", "tested?\n---", "passed review",
		"**Related issue**\nSee #5", "Closes #7", "- [ ] I added tests", "## Summary\n```\n", "A key is an API token.")
	wantNone(t, got, "[x]", "#123")
}

func TestUpdatedPullBodyKeepsWhatPeopleWrote(t *testing.T) {
	run := delivered()
	original := PullBody(run, pullTemplate)
	if UpdatedPullBody(run, original) != original {
		t.Error("an update with nothing new changed the body")
	}
	edit := func(body string) string {
		return strings.ReplaceAll("Mine first\n"+strings.Replace(body, "[ ] I added", "[x] I added", 1)+"\nFixes #8, @ann", "\n", "\r\n")
	}
	run.Subtasks[0].Summary = "Rewrote Limiter."
	if got := UpdatedPullBody(run, edit(original)); got != edit(PullBody(run, pullTemplate)) {
		t.Errorf("got:\n%s", got)
	}
}

func TestUpdatedPullBodyAppendsWhatHasLostAMarker(t *testing.T) {
	run := delivered()
	begin, end := partMarkers(run.ID, summaryPart)
	for _, current := range []string{"Mine", begin + "\nMine", "Mine\n" + end, "> " + begin + "\nMine\n> " + end, "```\nMine"} {
		got := UpdatedPullBody(run, current)
		wantInOrder(t, got, current, "Added Limiter.", "Closes #7")
		if again := UpdatedPullBody(run, got); again != got || !IsPullOf(run.ID, got) {
			t.Errorf("%q: a second update gave:\n%s", current, again)
		}
	}
	if IsPullOf("rate-limit", PullBody(run, "")) || IsPullOf(run.ID, "> "+begin) {
		t.Error("another run's body, or a quotation, is taken for the run's")
	}
}

func TestAHugeRunFitsEveryPost(t *testing.T) {
	words := strings.Repeat("<@ 😀\n", 9000)
	run := runSaying(words)
	for range 60 {
		run.Issues = append(run.Issues, run.Issues[:3]...)
		run.Subtasks = append(run.Subtasks, run.Subtasks[0])
		run.NotReviewed = append(run.NotReviewed, words)
	}
	run.Reviewers = []string{words, words}
	people := strings.Repeat("mine ", 12_000)
	updated := UpdatedPullBody(run, people)
	wantAll(t, updated, people, "has NOT passed", "Closes #7")
	bodies := ReviewBodies(run, Limits{}, nil, run.Issues[:2], nil, markerOfID)
	for _, body := range append(bodies, updated, PullBody(run, words), IssueComment(run.Issues[0], words), RevisionReply("abc", true, words)) {
		if len(body) > forge.MaxBodyBytes-200 || !utf8.ValidString(body) {
			t.Errorf("%d bytes: %.200s", len(body), body)
		}
	}
	if status := StatusLine(run); len(status) > 140 || strings.Contains(status, "😀") {
		t.Errorf("got the status %q", status)
	}
}

func TestStatusLine(t *testing.T) {
	run := delivered()
	if got := StatusLine(run); got != "Passed: 1 deferred, 1 fixed; 1 file left out; quick review; reviewed by claude:opus and codex" {
		t.Errorf("got %q", got)
	}
	if got := StatusLine(result.Result{Outcome: result.Forced}); got != "Not passed (forced): no issues" {
		t.Errorf("got %q", got)
	}
}

func TestRevisionReplyClaimsOnlyWhatIsKnown(t *testing.T) {
	wantInOrder(t, RevisionReply("9f8e7d6c5b4a", true, "Renamed `x`."), "gave this comment to the coder", "9f8e7d6c5b, has passed and is pushed", "> Renamed `x`.")
	unchanged := RevisionReply("9f8e7d6c5b4a", false, "")
	wantAll(t, unchanged, "Nothing was changed.")
	wantNone(t, unchanged, "9f8e", "pushed", "words")
}

func TestReportsShowThePullRequestAndWhatWasSkipped(t *testing.T) {
	run := delivered()
	run.PR = &result.PullRequest{Number: 4, URL: "https://example.invalid/pulls/4"}
	run.Skipped = []result.Skipped{{Author: "eve", URL: "https://example.invalid/comment-9"}}
	summary := output(t, func(w io.Writer) error { return Summary(w, run) })
	for _, got := range []string{summary, written(t, Text, run, Details{}), written(t, Markdown, run, Details{}), written(t, HTML, run, Details{})} {
		wantAll(t, got, "example.invalid/pulls/4 (open)", "example.invalid/comment-9", "--trust eve")
	}
	for _, state := range []string{"open", "merged", "closed"} {
		run.PR.State = state
		if got := standing(run); got != "clean, "+state+" pull request #4" {
			t.Errorf("got %q", got)
		}
	}
}
