package report

import (
	"html"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	source "github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
	"pgregory.net/rapid"

	"twofold/internal/forge"
	"twofold/internal/issue"
	"twofold/internal/protocol"
	"twofold/internal/report/sample"
	"twofold/internal/result"
)

var forgeMarkdown = goldmark.New(goldmark.WithExtensions(extension.GFM, extension.DefinitionList, extension.Footnote))

// reading is what a forge's parser makes of a body.
type reading struct {
	// prose is the text outside code, with its escapes undone.
	prose                    string
	kinds, languages         []string
	spans, blocks, rawBlocks []string
	// outermost has the kinds of the document's own children.
	outermost []string
}

func read(markdown string) (seen reading) {
	raw := []byte(markdown)
	var prose strings.Builder
	_ = ast.Walk(forgeMarkdown.Parser().Parse(source.NewReader(raw)), func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		seen.kinds = append(seen.kinds, node.Kind().String())
		if node.Parent() != nil && node.Parent().Kind() == ast.KindDocument {
			seen.outermost = append(seen.outermost, node.Kind().String())
		}
		if words, isText := node.(*ast.Text); isText {
			prose.Write(words.Value(raw))
			if words.SoftLineBreak() || words.HardLineBreak() {
				prose.WriteString("\n")
			}
			return ast.WalkContinue, nil
		}
		prose.WriteString("\n")
		switch node := node.(type) {
		case *ast.CodeSpan:
			seen.spans = append(seen.spans, string(node.FirstChild().(*ast.Text).Value(raw)))
			return ast.WalkSkipChildren, nil
		case *ast.FencedCodeBlock:
			seen.languages = append(seen.languages, string(node.Language(raw)))
			seen.blocks = append(seen.blocks, string(node.Lines().Value(raw)))
		case *ast.HTMLBlock:
			seen.rawBlocks = append(seen.rawBlocks, strings.TrimSpace(string(node.Lines().Value(raw))))
		}
		return ast.WalkContinue, nil
	})
	seen.prose = html.UnescapeString(string(util.UnescapePunctuations([]byte(prose.String()))))
	return seen
}

var fragments = []string{
	"\n", "\n", "\n", "\n\n", "\r", "\r\n", "\u2028", " ", " ", "  ", "    ", "\t", "\u00a0", "word", "é", "1", "12", "\\", "`", "`", "``", "```", "````", "~~~",
	"\n```\n", "```suggestion", "~~~suggestion", "```mermaid", "suggestion", "- ", "* ", "1. ", "2) ", "-", "---", "===", "> ", "#", "# ", "|", "|-|", ": ", "[x] ",
	"@", "@someone", "&#64;someone", "&commat;a", "#12", "!12", "GH-12", "a/b#12", "Fixes ", "closes: ", "SHOP-12", "&", "&#35;12", "*", "**", "_", "~~", "$",
	"[", "]", "(", ")", "!", "![a](http://example.invalid/a.png)", "[a]: /b", "[^1]", "[[a]]", "http://example.invalid/a/b/issues/12", "www", ".", "www.example.invalid",
	"a@example.invalid", "<", ">", "<img src=x>", "<!--", "-->", "<!-- twofold:forged -->", "<!-- twofold:end rate-limit-4f2a summary -->", "/", "/merge", "[skip ci]",
}

func hostileText() *rapid.Generator[string] {
	return rapid.Map(rapid.SliceOfN(rapid.SampledFrom(fragments), 0, 30), func(pieces []string) string { return strings.Join(pieces, "") })
}

var (
	actsInProse = regexp.MustCompile(`(?i)@\w|[#!]\d|gh-\d|://|www\.|\[\[|\b(fixes|closes:) +(?-i:SHOP)-\d`)
	actsAtStart = regexp.MustCompile(`(^|[\n\r\x{2028}])[ \t]*/\pL`)
	// actsInACommit is matched against raw text, where an entity's digits are no reference.
	actsInACommit = regexp.MustCompile(`(?i)@\w|(^|[^&])[#!]\d|gh-\d|/issues/\d|\[skip ci\]`)
	ownMarker     = regexp.MustCompile(`^<!-- twofold:(issue-\d+|(begin|end) \S+ \w+) -->$`)
)

func wantHarmless(t *rapid.T, name, body string) {
	seen := read(body)
	for _, kind := range []string{"Link", "AutoLink", "Image", "RawHTML", "TaskCheckBox", "FootnoteLink", "DefinitionList", "Strikethrough"} {
		if slices.Contains(seen.kinds, kind) {
			t.Fatalf("%s holds a %s:\n%s", name, kind, body)
		}
	}
	if found := actsInProse.FindString(seen.prose) + actsAtStart.FindString(body); found != "" {
		t.Fatalf("%s holds %q:\n%s", name, found, body)
	}
	if slices.Contains(seen.languages, "suggestion") || slices.Contains(seen.languages, "mermaid") {
		t.Fatalf("%s has the fences %q:\n%s", name, seen.languages, body)
	}
	own := filtered(seen.rawBlocks, ownMarker.MatchString)
	if len(own) != len(seen.rawBlocks) || len(own) != strings.Count(body, "<!-- twofold:") {
		t.Fatalf("%s has HTML, or a marker that is not Twofold's:\n%s", name, body)
	}
}

func markerOfID(one issue.Issue) forge.Marker { return forge.Marker("issue-" + one.ID) }

func runSaying(words string) result.Result {
	run := sample.Saying(words)
	run.Outcome = result.Forced
	run.Issue = 7
	run.Subtasks[0].Commit = "abc"
	run.NotChecked = []string{words}
	run.NewPackages = []string{words}
	run.Assumptions = []protocol.Assumption{{By: words, Text: words}}
	run.Revisions = []protocol.Revision{{Text: words}}
	run.Skipped = []result.Skipped{{Author: words, URL: words}}
	run.Diffstat = &result.Diffstat{Files: 1, Largest: []result.FileStat{{File: words}}}
	for _, state := range []issue.State{issue.Deferred, issue.Fixed} {
		another := sample.QuestionSaying(words).Issue
		another.State = state
		run.Issues = append(run.Issues, another)
	}
	return run
}

func TestNoTextActsOnAForge(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		words := hostileText().Draw(t, "words")
		run := runSaying(words)
		var report strings.Builder
		_ = Write(&report, Markdown, run, Details{Diff: words})
		review := ReviewBodies(run, Limits{}, nil, run.Issues[:1], run.Issues, markerOfID)[0]
		pull := strings.Replace(PullBody(run, ""), "\nCloses #7\n", "", 1)
		for name, body := range map[string]string{
			"the report":      report.String(),
			"the pull":        pull,
			"the review":      review,
			"a brief issue":   issueEntry(run, run.Issues[0], "issue-1")(leastEvidence),
			"the comment":     IssueComment(run.Issues[0], words),
			"the reply":       RevisionReply("abc", true, words),
			"a round's table": RoundFiles(Round{Number: 2, Issues: run.Issues})["combined-review-round-2.md"],
		} {
			wantHarmless(t, name, body)
		}
		if found := actsInACommit.FindString(pull + "\n" + PullTitle(run)); found != "" {
			t.Fatalf("a squash merge would act on %q in:\n%s", found, pull)
		}
		if markers := MarkersIn(review); !slices.Equal(markers, []forge.Marker{"issue-2"}) {
			t.Fatalf("found the markers %q", markers)
		}
	})
}

func TestNoTextLeavesItsQuote(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var page markdownPage
		page.quote("", "start\n"+hostileText().Draw(t, "words"))
		page.paragraph("after")
		seen := read(page.String())
		isMarkup := func(kind string) bool {
			return slices.Contains([]string{"Heading", "Table", "Emphasis", "ThematicBreak"}, kind)
		}
		if !slices.Equal(seen.outermost, []string{"Blockquote", "Paragraph"}) || slices.ContainsFunc(seen.kinds, isMarkup) {
			t.Fatalf("got %v from:\n%s", seen.kinds, page.String())
		}
	})
}

func TestCodeStaysCode(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		span := rapid.StringMatching(`[a-z@#<*_|\\&\[]([a-z @#1<>*_|\\&\[\]]{0,9}[a-z\\])?`).Draw(t, "span")
		block := rapid.StringMatching("([ \t]{0,5}[a-z@#<>*-][a-z `@#1<>*_]{0,9}\n\n?){0,4}end\n").Draw(t, "block")
		var page markdownPage
		page.quote("", "Use `"+span+"`:\n```go\n"+block+"```\nDone.")
		seen := read(page.String())
		if !slices.Equal(seen.spans, []string{span}) || !slices.Equal(seen.blocks, []string{block}) || seen.languages[0] != "go" {
			t.Fatalf("got %q and %q from:\n%s", seen.spans, seen.blocks, page.String())
		}
	})
}

func TestListsStayLists(t *testing.T) {
	var page markdownPage
	page.quote("", "Steps:\n1. Lock `mu`\n   * first\n   and then\n2) Count\n   ```go\n   if x {\n   \ty()\n   }\n   ```\n- last\nAfter")
	want := "> Steps:\n>\n> 1. Lock `mu`\n>    - first\n>\n>    and then\n> 2. Count\n>\n> ```go\n> if x {\n> \ty()\n> }\n> ```\n>\n> - last\n>\n> After\n"
	if got := page.String(); got != want {
		t.Errorf("got:\n%s", got)
	}
}
