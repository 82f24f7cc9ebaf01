// Package message writes the message of every commit that Twofold makes. It does no I/O.
//
// What the user wrote keeps its meaning. All other text is made inert: neither git, a forge nor CI acts on it.
package message

import (
	"fmt"
	"slices"
	"strings"

	"twofold/internal/plan"
	"twofold/internal/text"
)

// Draft is what a commit has to say, before it is put in a project's style.
type Draft struct {
	subject passage
	// kind is the Conventional Commits type. If it is empty, the subject decides.
	kind string
	body []passage
	// merge is set, in place of subject, for a merge commit.
	merge *merge
}

// passage is a piece of text and who wrote it.
type passage struct {
	text   string
	byUser bool
}

// maxPassageBytes bounds what one writer adds to a body.
const maxPassageBytes = 4000

// Subtask is for a coder's work. A description that is the task itself is the user's own.
func Subtask(task, description, summary string) Draft {
	return Draft{subject: passage{text: plan.Headline(description), byUser: description == task}, body: []passage{{text: summary}}}
}

// Fixed is an issue that a fix deals with.
type Fixed struct{ Title, Place string }

// FixOfIssues is for a fixer's work on issues from a review.
func FixOfIssues(issues []Fixed, summary string) Draft {
	subject := "Fix " + text.Count(len(issues), "review issue")
	if len(issues) == 1 {
		subject = "Fix: " + issues[0].Title
	}
	var list strings.Builder
	for _, one := range issues {
		fmt.Fprintf(&list, "- %s (%s)\n", text.Line(one.Title, 200), text.Line(one.Place, 200))
	}
	return fix(subject, passage{text: summary}, passage{text: list.String()})
}

// FixOfQA is for a fixer's work on what QA found.
func FixOfQA(summary string) Draft { return fix("Fix what QA found", passage{text: summary}) }

// FixOfChecks is for a fixer's work on red checks.
func FixOfChecks(summary string) Draft { return fix("Fix the failing checks", passage{text: summary}) }

func fix(subject string, body ...passage) Draft {
	return Draft{subject: passage{text: subject}, kind: "fix", body: body}
}

// Chore is for a commit that no agent has written, such as that of lock files or of edits made by hand.
func Chore(subject, body string) Draft {
	return Draft{subject: passage{text: subject}, kind: "chore", body: []passage{{text: body}}}
}

// IsMerge says whether the commit has two parents.
func (d Draft) IsMerge() bool { return d.merge != nil }

// Forms returns the ways to write the message, the best first. The others are for hooks that refuse that one.
func (d Draft) Forms(style Style) []string {
	if d.IsMerge() {
		return d.mergeForms(style)
	}
	forms := []string{d.written(style, plainSubject), d.written(style, conventionalSubject)}
	if style.Conventional {
		slices.Reverse(forms)
	}
	return slices.Compact(forms)
}

func (d Draft) written(style Style, subjectOf func(Draft, string) subject) string {
	line := subjectOf(d, style.Prefix)
	body := d.body
	if !line.fits() {
		body = slices.Concat([]passage{d.subject}, body) // The subject's end may hold its point.
	}
	return assemble(line.String(), paragraphs(body), style)
}

func paragraphs(passages []passage) (written []string) {
	for _, one := range passages {
		written = append(written, one.wrapped())
	}
	return written
}

func assemble(subject string, body []string, style Style) string {
	parts := append([]string{subject}, body...)
	if style.SignOff != "" {
		parts = append(parts, "Signed-off-by: "+style.SignOff)
	}
	parts = slices.DeleteFunc(parts, func(part string) bool { return part == "" })
	return strings.Join(parts, "\n\n") + "\n"
}

// SubjectOf returns a message's first line.
func SubjectOf(message string) string {
	subject, _, _ := strings.Cut(message, "\n")
	return subject
}
