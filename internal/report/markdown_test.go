package report

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"twofold/internal/protocol"
	"twofold/internal/report/sample"
)

func TestMarkdownTextRendersAsItself(t *testing.T) {
	for raw, want := range map[string]string{
		"api/limit_test.go:4":   "api/limit_test.go:4",
		"_a_ **b** `c` ~d~ $e$": "\\_a\\_ \\*\\*b\\*\\* `c` \\~d\\~ \\$e\\$",
		"<b>&amp;":              "&lt;b&gt;&amp;amp;",
		"![a](b) c|d \\":        `!\[a\](b) c\|d \\`,
		"@someone #12":          `@&#8203;someone \#&#8203;12`,
		"http://a www.b":        `http:&#8203;//a www&#8203;.b`,
		"    - item\n# head":    `\- item \# head`,
		"12) item":              `12\) item`,
		"===":                   `\===`,
	} {
		var page markdownPage
		page.paragraph(raw)
		if got := page.String(); got != want+"\n" {
			t.Errorf("%q: got %q, want %q", raw, got, want)
		}
	}
}

func TestAQuoteKeepsItsIndentation(t *testing.T) {
	var page markdownPage
	page.quote("", "if x:\n  y()")
	if got := page.String(); got != "> if x:  \n> &nbsp;&nbsp;y()\n" {
		t.Errorf("got %q", got)
	}
}

func TestMarkdownFitsAJobSummary(t *testing.T) {
	run := manyQuestions(400)
	got := written(t, Markdown, run, Details{})
	if len(got) > 1<<20 || !strings.HasSuffix(got, cutNote) || strings.Count(got, "```")%2 != 0 {
		t.Errorf("%d bytes, ending in %q", len(got), got[len(got)-200:])
	}
	wantAll(t, got, run.Next)
	wantAll(t, written(t, Text, run, Details{}), "400. [high]")
}

func TestRoundFileNames(t *testing.T) {
	for seats, stems := range map[[2]string][2]string{
		{"claude:opus", "codex"}:         {"claude", "codex"},
		{"claude:opus", "claude:sonnet"}: {"first", "second"},
		{"../mine", "codex"}:             {"first", "second"},
	} {
		want := []string{"combined-review-round-3.md", "review-" + stems[0] + "-round-3.md", "review-" + stems[1] + "-round-3.md"}
		if got := slices.Sorted(maps.Keys(RoundFiles(Round{Number: 3, Reviewers: seats}))); !slices.Equal(got, want) {
			t.Errorf("%v: got %v", seats, got)
		}
	}
}

func TestRoundFilesHoldTheirOwnRound(t *testing.T) {
	round := Round{Number: 2, Reviewers: [2]string{"claude:opus", "codex"}, Team: protocol.TeamAreas[:3], Issues: sample.Disputed().Issues}
	files := RoundFiles(round)
	wantAll(t, files["review-claude-round-2.md"], "## Security\n\n### \\[high\\] Allow writes", "## Performance\n\nNo findings.", "## Tests\n\n### ")
	wantNone(t, files["review-codex-round-2.md"], "###")
	wantAll(t, files["combined-review-round-2.md"], "## Agreements\n\nNone.", "## Disagreements\n\n- 2", "| maintains it (high) | refutes it | needs-decision |",
		"## Auto-fix\n\nNone.", "## Needs decision\n\n### 2.", "## Informational\n\nNone.", "## Fixes confirmed so far\n\n- 1")

	round.Number = 1
	files = RoundFiles(round)
	wantAll(t, files["review-codex-round-1.md"], "## High\n\nNo findings.", "## Medium\n\n### \\[medium\\] The counts")
	wantAll(t, files["combined-review-round-1.md"], "## Agreements\n\n- 1", "## Auto-fix\n\n### 1.")
}
