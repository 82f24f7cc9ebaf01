package message

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"twofold/internal/plan"
	"twofold/internal/text"
)

type merge struct {
	from, into string
	// task is the user's, in the merge that delivers it.
	task string
	// leftOut gives the reason for each file that was not reviewed.
	leftOut map[string]string
}

// CatchUp is for the merge of a moved base into the run's branch.
func CatchUp(base, branch string, conflicts []string) Draft {
	draft := Draft{merge: &merge{from: base, into: branch}}
	if len(conflicts) > 0 {
		draft.body = []passage{{text: "Resolved conflicts in " + text.List(conflicts)}}
	}
	return draft
}

// Delivery is what the history is told of a task that is merged.
type Delivery struct {
	Branch, Into string
	Task         string
	// Revisions are the user's words since the task, in order.
	Revisions []string
	// Verdict says who signed the change off, or that nobody did.
	Verdict string
	// RedBefore lists the checks that vouch for nothing, since they were red without the change.
	RedBefore []string
	// Deferred lists the questions that nobody has decided.
	Deferred []string
	// LeftOut gives the reason for each file that the reviewers were not shown.
	LeftOut map[string]string
}

// Merge is for the commit that delivers a task.
func Merge(of Delivery) Draft {
	var body []passage
	for i, revision := range of.Revisions {
		body = append(body, passage{text: fmt.Sprintf("Revision %d: %s", i+1, revision), byUser: true})
	}
	body = append(body, passage{text: of.Verdict})
	for _, check := range of.RedBefore {
		body = append(body, passage{text: "This check was already red on the base, and was ignored: " + oneLine(check)})
	}
	for _, question := range of.Deferred {
		body = append(body, passage{text: "Deferred, and not decided: " + text.Line(question, 300)})
	}
	return Draft{body: body, merge: &merge{from: of.Branch, into: of.Into, task: of.Task, leftOut: of.LeftOut}}
}

// mergeForms begins with git's own subject, which commitlint and most hooks let through whatever follows it.
func (d Draft) mergeForms(style Style) []string {
	m := d.merge
	told := paragraphs(slices.Concat(m.fromTask(style.Prefix), d.body))
	list := m.leftOutLines()
	exact := append(slices.Clone(told), strings.Join(list, "\n"))
	narrow := append(slices.Clone(told), strings.Join(folded(list), "\n"))
	forms := []string{assemble(m.subject("Merge"), exact, style)}
	if style.Prefix != "" && !typed().MatchString(style.Prefix) {
		forms = append(forms, assemble(m.subject(style.Prefix+"Merge"), narrow, style))
	}
	return append(forms, assemble(m.subject(typedHead{kind: "chore"}.with(style.Prefix)+"merge"), narrow, style))
}

func (m merge) subject(start string) string {
	start += " branch '"
	whole := start + m.from + "' into " + m.into
	if len(whole) <= maxSubjectBytes && m.into != "master" { // git does not name master either.
		return whole
	}
	return start + shorten(m.from, maxSubjectBytes-len(start)-len("'")) + "'"
}

// fromTask is the task's first line, and any other by which the user closes an issue.
func (m merge) fromTask(prefix string) []passage {
	if m.task == "" {
		return nil
	}
	headline := plan.Headline(m.task)
	closing := slices.DeleteFunc(closingLines(m.task), func(line string) bool { return strings.HasSuffix(line, headline) })
	if !strings.HasPrefix(headline, prefix) {
		headline = prefix + headline
	}
	return []passage{{text: headline, byUser: true}, {text: strings.Join(closing, "\n"), byUser: true}}
}

// leftOutLines names every file, however many there are.
func (m merge) leftOutLines() []string {
	if len(m.leftOut) == 0 {
		return nil
	}
	lines := []string{"Not reviewed:"}
	reasons := map[string]string{}
	for _, file := range slices.Sorted(maps.Keys(m.leftOut)) {
		reason := m.leftOut[file]
		if reasons[reason] == "" {
			reasons[reason] = inert(oneLine(reason))
		}
		lines = append(lines, fmt.Sprintf("- %s (%s)", inertName(file), reasons[reason]))
	}
	return lines
}

// folded breaks the lines that are too long, for a message that commitlint does not take for a merge.
func folded(lines []string) (narrow []string) {
	for _, line := range lines {
		if len(line) > maxLineBytes {
			line = passage{text: line}.wrapped()
		}
		narrow = append(narrow, line)
	}
	return narrow
}
