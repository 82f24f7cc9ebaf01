package report

import (
	_ "embed" // The page's template and style are part of the binary.
	"html/template"
	"io"
	"slices"
	"strings"

	"twofold/internal/issue"
	"twofold/internal/protocol"
	"twofold/internal/report/phrase"
	"twofold/internal/result"
)

var (
	//go:embed page.html
	pageTemplate string
	//go:embed page.css
	pageStyle string
)

// htmlPage is everything that the template shows.
type htmlPage struct {
	Run                    result.Result
	Style                  template.CSS
	Tone                   string
	Headline               headline
	Ending                 ending
	Facts                  []htmlFact
	NotReviewed            []string
	SkippedTitle           string
	Skipped                []string
	Revisions, Assumptions []string
	Checks                 []htmlCheck
	Groups                 []htmlGroup
	Timeline               []bar
	Costs                  []agentCost
	Diff                   []diffFile
	DiffNote               string
	ToolVersion            string
}

type htmlFact struct{ Name, Value string }

type htmlCheck struct {
	result.Check
	Status string
}

type htmlGroup struct {
	Title  string
	Issues []htmlIssue
}

type htmlIssue struct {
	issue.Issue
	Place, UnsaidDetail, UnsaidFix string
	Facts                          []htmlFact
	Voices                         []htmlVoice
	ProofTitle                     string
	ProofTest                      []diffFile
}

type htmlVoice struct{ Speaker, Stance, Reason, Fix string }

type agentCost struct {
	Agent string
	Calls int
	Usage protocol.Usage
}

// htmlLogCommands hides workflow commands from a CI log without changing what a browser shows.
var htmlLogCommands = strings.NewReplacer("::", "&#58;&#58;", "##[", "##&#91;", "##vso[", "##vso&#91;")

func writeHTML(w io.Writer, run result.Result, details Details) error {
	parsed, err := template.New("page").Parse(pageTemplate)
	if err != nil {
		return err
	}
	var out strings.Builder
	if err := parsed.Execute(&out, htmlPageOf(run, details)); err != nil {
		return err
	}
	return writeString(w, phrase.Inert(htmlLogCommands.Replace(out.String())))
}

func htmlPageOf(run result.Result, details Details) htmlPage {
	page := htmlPage{
		Run: run, Style: template.CSS(pageStyle), Headline: headlineOf(run), Ending: endingOf(run), Facts: htmlFacts(overview(run)),
		Tone:         map[string]string{"✓": "good", "!": "warn", "?": "warn", "…": "warn", "✗": "bad"}[headlineOf(run).Mark],
		SkippedTitle: skippedTitle(run), Skipped: skipped(run),
		Revisions: revisions(run), Assumptions: assumptions(run),
		NotReviewed: notReviewed(run), Timeline: timeline(run), Costs: costByAgent(run.Calls),
		Checks: mapped(run.Checks, func(c result.Check) htmlCheck { return htmlCheck{c, checkStatus(c)} }),
		Groups: mapped(groups(run.Issues), func(g group) htmlGroup { return htmlGroup{g.Title(), mapped(g.Issues, htmlIssueOf)} }),
		Diff:   splitDiff(details.Diff), ToolVersion: details.ToolVersion,
	}
	if details.DiffCut {
		page.DiffNote = diffCutNote(run)
	}
	return page
}

func htmlFacts(facts []fact) []htmlFact {
	known := filtered(facts, func(f fact) bool { return !blank(f.value) })
	return mapped(known, func(f fact) htmlFact { return htmlFact{f.name, f.value} })
}

func htmlIssueOf(i issue.Issue) htmlIssue {
	shown := htmlIssue{Issue: i, Place: issue.Place(i.Finding), Facts: htmlFacts(issueFacts(i))}
	shown.UnsaidDetail, shown.UnsaidFix = unsaid(i)
	for _, position := range voices(i) {
		shown.Voices = append(shown.Voices, htmlVoice{phrase.Speaker(position), phrase.Stance(position), position.Reason, phrase.FixOf(i, position)})
	}
	if i.Proof != nil {
		shown.ProofTitle, shown.ProofTest = phrase.Proof(*i.Proof), splitDiff(i.Proof.Test)
	}
	return shown
}

func costByAgent(calls []result.Call) []agentCost {
	var costs []agentCost
	for _, call := range calls {
		at := slices.IndexFunc(costs, func(c agentCost) bool { return c.Agent == call.Agent })
		if at < 0 {
			at, costs = len(costs), append(costs, agentCost{Agent: call.Agent})
		}
		costs[at].Calls++
		costs[at].Usage = costs[at].Usage.Plus(call.Usage)
	}
	return costs
}
