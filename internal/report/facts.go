package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"twofold/internal/forge"
	"twofold/internal/issue"
	"twofold/internal/protocol"
	"twofold/internal/report/phrase"
	"twofold/internal/result"
	"twofold/internal/text"
)

// mark is a tick for a clean run and for no other.
func mark(outcome result.Outcome) string {
	switch {
	case outcome == result.Clean:
		return "✓"
	case outcome == result.Running:
		return "…"
	case outcome == result.Forced, outcome.ExitCode() == result.ExitNeedsPerson:
		return "!"
	}
	return "✗"
}

// headline is how a run stands. A coder's question has the outcome `failed`, which would mislead a person.
type headline struct{ Mark, Word, Reason string }

func headlineOf(run result.Result) headline {
	if run.AwaitsAnswer() {
		return headline{"?", "blocked", "A coder needs your answer. Everything is kept."}
	}
	return headline{mark(run.Outcome), string(run.Outcome), run.Reason}
}

func verdict(run result.Result) string {
	head := headlineOf(run)
	return phrase.Join(": ", head.Mark+" "+head.Word, head.Reason)
}

// overview is what the whole reports open with.
func overview(run result.Result) []fact {
	var outcome, commits, started string
	if run.AwaitsAnswer() {
		outcome = string(run.Outcome) + ", until it is answered"
	}
	if run.Base != "" {
		commits = phrase.Join("..", shortCommit(run.Base), shortCommit(run.Head))
	}
	if !run.Started.IsZero() {
		started = run.Started.Format("2006-01-02 15:04 MST")
	}
	return append([]fact{
		{"Run", run.ID},
		{"Kind", phrase.Join(", ", string(run.Kind), string(run.Type))},
		{"Outcome", outcome},
		{"Started", started},
		{"Commits", commits},
		{"Rounds", rounds(run)},
		{"Issues", tally(run.Issues)},
		{"Cost", cost(run)},
	}, whereabouts(run)...)
}

// whereabouts says where the work is now.
func whereabouts(run result.Result) []fact {
	facts := []fact{{"Follows", run.Follows}, {"Plan", run.PlanFile}}
	if run.PR != nil {
		facts = append(facts, fact{"Pull request", phrase.Join(" ", run.PR.URL, "("+pullState(run)+")")})
	}
	if run.Merged {
		facts = append(facts, fact{"Merged", cmp.Or(prefixed("into ", run.Into), "yes")})
	}
	awaitsMerge := run.Kind == result.KindTask && run.Outcome == result.Clean && !run.Merged
	if run.Worktree != "" || awaitsMerge {
		facts = append(facts, fact{"Branch", run.Branch}, fact{"Worktree", run.Worktree})
	}
	return facts
}

// pullState is where the run's pull request stood when it was last seen.
func pullState(run result.Result) string {
	state := forge.State(run.PR.State)
	switch {
	case run.Merged:
		return string(forge.Merged)
	case state == forge.Merged || state == forge.Closed:
		return string(state)
	case run.PR.Draft:
		return "draft"
	}
	return string(forge.Open)
}

func skippedTitle(run result.Result) string {
	return fmt.Sprintf("Skipped, since the author has no write access (%d)", len(run.Skipped))
}

// skipped gives each comment that no agent was shown, with the flag that would take it.
func skipped(run result.Result) []string {
	return mapped(run.Skipped, func(one result.Skipped) string {
		return fmt.Sprintf("%s (to take it, pass `--trust %s`)", phrase.Join(": ", one.Author, one.URL), text.ShellWord(one.Author))
	})
}

func rounds(run result.Result) string {
	if run.Rounds == 0 {
		return "none finished"
	}
	told := fmt.Sprint(run.Rounds) + prefixed(", by ", strings.Join(run.Reviewers, " and "))
	if run.Quick {
		told += ", one reviewer each"
	}
	return told
}

func cost(run result.Result) string {
	return cmp.Or(run.Usage.String(), "none reported") + ", " + text.Count(len(run.Calls), "agent call")
}

func tally(issues []issue.Issue) string {
	counts := map[issue.State]int{}
	for _, raised := range issues {
		counts[raised.State]++
	}
	return cmp.Or(phrase.Tally(counts), "none")
}

func checkStatus(check result.Check) string {
	switch {
	case check.Flaky:
		return "flaky: failed, then passed"
	case check.Passed:
		return "passed"
	case check.RedBefore:
		return "FAILED, as it did before the change"
	}
	return "FAILED"
}

func callTime(call result.Call) string {
	if call.Ended.IsZero() {
		return "unfinished"
	}
	return phrase.Duration(call.Ended.Sub(call.Started))
}

func notReviewed(run result.Result) []string {
	return mapped(run.NotReviewed, func(file string) string { return phrase.Join(": ", file, run.NotReviewedWhy[file]) })
}

func diffCutNote(run result.Result) string {
	return "The diff is cut short; twofold diff " + run.ID + " prints all of it."
}

// group is the issues that share a state, the most severe first.
type group struct {
	State  issue.State
	Issues []issue.Issue
}

var groupTitles = map[issue.State]string{
	issue.NeedsDecision: "Needs a decision",
	issue.Open:          "Open",
	issue.FixUnreviewed: "Fix not yet reviewed",
	issue.Deferred:      "Deferred",
	issue.Fixed:         "Fixed",
	issue.Informational: "Informational",
	issue.Dismissed:     "Dismissed",
	issue.Withdrawn:     "Withdrawn",
}

// Title heads the group with its count.
func (g group) Title() string { return fmt.Sprintf("%s (%d)", groupTitles[g.State], len(g.Issues)) }

// groups puts what needs attention first.
func groups(issues []issue.Issue) []group {
	var found []group
	for _, state := range phrase.States {
		if members := inState(issues, state); len(members) > 0 {
			slices.SortStableFunc(members, func(a, b issue.Issue) int { return b.Severity.Rank() - a.Severity.Rank() })
			found = append(found, group{state, members})
		}
	}
	return found
}

func inState(issues []issue.Issue, states ...issue.State) []issue.Issue {
	return filtered(issues, func(i issue.Issue) bool { return slices.Contains(states, i.State) })
}

// voices has both sides' positions, or none for what a person asked for.
func voices(i issue.Issue) []issue.Position {
	if i.Requested {
		return nil
	}
	return mapped(issue.Sides[:], i.Position)
}

// issueFacts says how an issue came to stand where it does.
func issueFacts(i issue.Issue) []fact {
	facts := []fact{{"State", phrase.Join(": ", string(i.State), i.Note)}}
	if i.Round > 0 {
		raised := fmt.Sprintf("in round %d", i.Round)
		if i.Stage == issue.StagePlan {
			raised += " of the plan's review"
		}
		facts = append(facts, fact{"Raised", raised})
	}
	facts = append(facts, otherFindings(i)...)
	if i.Decision != nil {
		facts = append(facts, fact{"Decided", "a person " + phrase.Decision(*i.Decision)})
	}
	return facts
}

// otherFindings names the findings that were merged into an issue, so that none vanishes behind its title.
func otherFindings(i issue.Issue) []fact {
	var facts []fact
	for _, f := range i.Findings {
		if f.Title == i.Title && issue.Place(f.Finding) == issue.Place(i.Finding) && f.Detail == i.Detail {
			continue
		}
		told := fmt.Sprintf("%s, by the %s side", phrase.Finding(f.Finding), f.Side)
		if f.Reply != nil && f.Reply.Stance == protocol.Withdraw {
			told += ", which withdrew it"
		}
		if f.Detail != i.Detail {
			told = phrase.Join(": ", told, oneLine(f.Detail))
		}
		facts = append(facts, fact{"Also as", told})
	}
	return facts
}

// unsaid is the issue's detail and fix, less what its positions already say.
func unsaid(i issue.Issue) (detail, fix string) {
	detail, fix = i.Detail, i.Fix
	for _, position := range i.Positions {
		if strings.Contains(position.Reason, i.Detail) {
			detail = ""
		}
		if position.Fix == i.Fix {
			fix = ""
		}
	}
	return detail, fix
}

func shortCommit(commit string) string { return commit[:min(len(commit), 10)] }

func prefixed(prefix, s string) string {
	if blank(s) {
		return ""
	}
	return prefix + s
}
