package prompt

import (
	"fmt"
	"slices"
	"strings"

	"twofold/internal/issue"
	"twofold/internal/memory"
	"twofold/internal/protocol"
	"twofold/internal/text"
)

// Bounds that keep a prompt within each CLI's limit. The state holds everything whole.
const (
	fieldBytes = 8 << 10
	indexBytes = 100 << 10
	batchBytes = 200 << 10
	batchItems = 200
)

// Batches splits all into runs whose items fit one prompt.
func Batches[T *issue.Finding | issue.Issue](all []T, item func(T) protocol.Item) [][]T {
	var batches [][]T
	start, size := 0, 0
	for i, one := range all {
		shown := []protocol.Item{item(one)}
		added := len(items(shown)) + len(proofs(shown))
		if i > start && (i-start == batchItems || size+added > batchBytes) {
			batches, start, size = append(batches, all[start:i]), i, 0
		}
		size += added
	}
	if start < len(all) {
		batches = append(batches, all[start:])
	}
	return batches
}

func items(list []protocol.Item) string {
	var out strings.Builder
	// Indenting keeps a field from passing for another finding.
	field := func(name, value string) {
		if value != "" {
			fmt.Fprintf(&out, "%s: %s\n", name, strings.ReplaceAll(text.Head(value, fieldBytes), "\n", "\n    "))
		}
	}
	for _, item := range list {
		field("id", item.ID)
		field("title", item.Title)
		field("severity", string(item.Severity))
		field("place", issue.Place(item.Finding))
		field("detail", item.Detail)
		field("from outside the repository", item.Outside)
		field("fix", item.Fix)
		field("instruction", item.Instruction)
		if verdict := item.Verdict; verdict != nil {
			stance := string(verdict.Stance)
			if verdict.Stance != protocol.Refute {
				stance += fmt.Sprintf(", severity %s, fix agreed: %t", verdict.Severity, verdict.FixAgreed)
			}
			field("verdict", stance)
			field("verdict's reason", verdict.Reason)
			field("verdict's own fix", verdict.Fix)
			field("verdict takes it for", verdict.SameAs)
		}
		out.WriteString("\n")
	}
	return out.String()
}

// unrated leaves out the severities, so that an examiner's rating is its own.
func unrated(list []protocol.Item) string {
	list = slices.Clone(list)
	for i := range list {
		list[i].Severity = ""
	}
	return items(list)
}

// proofs shows each test once, however many items it is for. It is empty if no item has one.
func proofs(list []protocol.Item) string {
	var out strings.Builder
	ids := map[string][]string{}
	for _, item := range list {
		if item.Proof != nil {
			ids[item.Proof.Test] = append(ids[item.Proof.Test], item.ID)
		}
	}
	for _, item := range list {
		if proof := item.Proof; proof != nil && ids[proof.Test][0] == item.ID {
			name := "test for " + strings.Join(ids[proof.Test], ", ")
			fmt.Fprintf(&out, "%s\n%s\n", fence(name, proof.Test), fence("output of the checks with that test", proof.Output))
		}
	}
	return out.String()
}

// index gives a line to each item.
func index(list []protocol.Item) string {
	var lines []string
	for _, item := range list {
		lines = append(lines, text.Line(fmt.Sprintf("%s: %s: %s: %s", item.ID, issue.Place(item.Finding), item.Title, item.Detail), 60+indexBytes/max(len(list), 250)))
	}
	return text.Head(strings.Join(lines, "\n"), 2*indexBytes)
}

// settled gives a line to each issue, with what people decided first in case the list is cut.
func settled(list []issue.Issue) string {
	var decided, rest []string
	for _, one := range list {
		line := text.Line(fmt.Sprintf("%s: %s: %s: %s", one.ID, one.State, issue.Place(one.Finding), one.Title), 200)
		if one.Decision == nil {
			rest = append(rest, line)
		} else {
			decided = append(decided, line+" (decided by the maintainer)")
		}
	}
	return text.Head(strings.Join(slices.Concat(decided, rest), "\n"), indexBytes)
}

// saidSince has the decisions and the revisions in the order in which they were given.
// They are never cut: the maintainer's words are short beside a diff, and each of them counts.
func saidSince(decisions []protocol.Decision, revisions []protocol.Revision) string {
	var lines []string
	for made := range len(decisions) + 1 {
		for _, one := range revisions {
			if one.AfterDecisions == made {
				lines = append(lines, revision(one))
			}
		}
		if made < len(decisions) {
			lines = append(lines, decision(decisions[made]))
		}
	}
	return strings.Join(lines, "\n")
}

func decision(one protocol.Decision) string {
	said := "dismissed it: it is not to be raised or fixed."
	switch {
	case one.Instruction != "":
		said = "instructed: " + one.Instruction
	case !one.Dismissed:
		said = "chose this fix: " + one.Fix
	}
	return text.Line(fmt.Sprintf("On issue %s, %q (%s)", one.Issue, one.Title, one.Place), 300) + ", the maintainer " + indented(said)
}

func revision(one protocol.Revision) string {
	switch {
	case one.IsPlan:
		return indented("The maintainer edited the plan, and approved it as follows. What it leaves out or changes is left out or changed in the task.\n" + one.Text)
	case len(one.Answers) > 0:
		return indented(fmt.Sprintf("A coder asked %q. The maintainer answered: %s", strings.Join(one.Answers, "; "), one.Text))
	}
	return indented("The maintainer revised the work: " + one.Text)
}

// indented keeps a later line from passing for another entry.
func indented(s string) string { return strings.ReplaceAll(s, "\n", "\n    ") }

func messages(commits []string) string {
	var lines []string
	for _, message := range commits {
		lines = append(lines, "- "+indented(message))
	}
	return strings.Join(lines, "\n")
}

func assumed(list []protocol.Assumption) string {
	var lines []string
	for _, one := range list {
		lines = append(lines, one.By+": "+one.Text)
	}
	return someLines(lines)
}

func remembered(entries []memory.Entry) string {
	var lines []string
	for _, entry := range entries {
		line := fmt.Sprintf("%s: %s", entry.Kind, entry.Text)
		if len(entry.Files) > 0 {
			line += " (" + text.List(entry.Files) + ")"
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

func others(subtasks []protocol.Subtask) string {
	var lines []string
	for _, subtask := range subtasks {
		lines = append(lines, fmt.Sprintf("%s: %s (%s)", subtask.ID, text.Line(subtask.Description, 600), text.List(subtask.Files())))
	}
	return strings.Join(lines, "\n")
}

// someLines is for a list that has no bound of its own.
func someLines(lines []string) string { return text.Head(strings.Join(lines, "\n"), indexBytes) }
