package report

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"testing"

	"twofold/internal/forge"
	"twofold/internal/issue"
	"twofold/internal/protocol"
	"twofold/internal/report/sample"
	"twofold/internal/result"
)

func agreedOn(fix string) issue.Issue {
	one := sample.Clean().Issues[0]
	one.State = issue.Open
	one.Fix = fix
	one.Positions[0].Fix = fix
	one.Positions[1].Fix = fix
	return one
}

func TestIssueComment(t *testing.T) {
	wantInOrder(t, IssueComment(agreedOn("Clear `seen`."), ""), "**medium:** The counts are never reset", "> A key that reaches", "> Clear `seen`.", "claude confirms it; codex raised it")
	wantInOrder(t, IssueComment(sample.Disputed().Issues[1], ""), "**high:**", "(claude) maintains it", "Each request has", "Guard seen",
		"(codex) refutes it", "The only caller", "Proved by a failing test", "TestAllowAtOnce")
	wantAll(t, IssueComment(agreedOn("Replace `<` with `<=`."), "\tif a < b {"), "\n```suggestion\n\tif a <= b {\n```\n")
}

func TestASuggestionIsExactOrAbsent(t *testing.T) {
	for _, c := range []struct{ fix, line, want string }{
		{"change `max` to `max+1`", "\treturn max", "\treturn max+1"},
		{"Use `b()` instead of `a()`.", "x := a()\n", "x := b()"},
		{"Replace `a` with `b`, and add a test.", "a", ""},
		{"In the caller, replace `a` with `b`.", "a", ""},
		{"Replace `a` with `b`", "a + a", ""},
		{"Replace `a` with `b`", "c", ""},
		{"Replace `id` with `key`", "valid := 1", ""},
		{"Replace `<` with `>`", "a <= b", ""},
		{"Replace `n` with `n-1`", "x[n-1]", ""},
		{"Replace `a` with `b`", "a\r", ""},
		{"Replace `a` with `b`", "a ```", ""},
		{"Replace `a` with `/merge`", "a", ""},
		{"Replace `a` with `<!-- twofold:x -->`", "a", ""},
	} {
		got, isExact := suggestion(agreedOn(c.fix), c.line)
		if isExact != (c.want != "") || isExact && got != c.want {
			t.Errorf("%q on %q: got %q, %t", c.fix, c.line, got, isExact)
		}
	}
	for name, spoil := range map[string]func(*issue.Issue){
		"refuted":       func(one *issue.Issue) { one.Positions[0].Stance = protocol.Refute },
		"silent":        func(one *issue.Issue) { one.Positions = one.Positions[1:] },
		"fix rejected":  func(one *issue.Issue) { one.Positions[0].Fix = "" },
		"another fix":   func(one *issue.Issue) { one.Positions[0].Fix = "Delete it." },
		"a trade-off":   func(one *issue.Issue) { one.State = issue.Deferred },
		"another place": func(one *issue.Issue) { one.Findings[0].Line++ },
	} {
		one := agreedOn("Replace `a` with `b`")
		spoil(&one)
		if _, isExact := suggestion(one, "a"); isExact {
			t.Errorf("%s: got a suggestion", name)
		}
	}
}

func TestAReviewsBody(t *testing.T) {
	run := sample.Disputed()
	run.Outcome = result.Findings
	bodies := ReviewBodies(run, Limits{}, run.Issues[:1], run.Issues[1:2], run.Issues[2:], markerOfID)
	wantInOrder(t, bodies[0], "Not passed", "9f8e7d6c5b was reviewed by claude:opus and codex", "1 inline comment", "`docs/flow.png`: binary",
		markerOfID(run.Issues[1]).On(""), "`api/limit.go:41`", "the server crashes.", "in one goroutine.", "still stands: **medium:** No test reaches")
	wantNone(t, bodies[0], "never reset")
	posted := strings.ReplaceAll(forge.Marker("review").On(bodies[0]), "\n", "\r\n") + "\n> <!-- twofold:quoted -->"
	if got := MarkersIn(posted); len(bodies) != 1 || !slices.Equal(got, []forge.Marker{"review", "issue-2"}) {
		t.Errorf("got %d bodies, and the markers %q", len(bodies), got)
	}
}

func TestManyIssuesAreShortenedBeforeTheyAreSplit(t *testing.T) {
	markerOf := func(one issue.Issue) forge.Marker {
		return forge.Marker(fmt.Sprintf("finding:%.8x", sha256.Sum256([]byte(one.ID))))
	}
	for count, wantBodies := range map[int]int{30: 1, 200: 1, 600: 3} {
		var issues []issue.Issue
		for n := range count {
			one := sample.Disputed().Issues[1]
			one.ID = fmt.Sprint(n)
			one.File = fmt.Sprintf("internal/service/handlers/file%d.go", n)
			one.Detail = strings.Repeat(one.Detail, 30)
			issues = append(issues, one)
		}
		bodies := ReviewBodies(sample.Disputed(), Limits{}, nil, issues, nil, markerOf)
		all := strings.Join(bodies, "\n")
		if len(bodies) != wantBodies || !slices.Equal(MarkersIn(all), mapped(issues, markerOf)) {
			t.Errorf("%d issues gave %d bodies and %d markers", count, len(bodies), len(MarkersIn(all)))
		}
		for _, each := range []string{issues[0].Title, ".go:41`", "maintains it", "refutes it", "Each request has its own goroutine"} {
			if got := strings.Count(all, each); got < count {
				t.Errorf("%d of %d issues have %q", got, count, each)
			}
		}
		if slices.ContainsFunc(bodies, func(body string) bool { return len(body) > forge.MaxBodyBytes-200 }) {
			t.Errorf("%d issues gave a body that is too large", count)
		}
	}
}
