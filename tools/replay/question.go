package main

import (
	"context"
	"embed"
	"slices"
	"strings"
	"text/template"

	"twofold/internal/git"
	"twofold/internal/issue"
	"twofold/internal/protocol"
	"twofold/internal/text"
)

//go:embed prompts
var promptFiles embed.FS

var prompts = template.Must(template.ParseFS(promptFiles, "prompts/*.txt"))

// The judge's two roles. Each has a prompt of its name.
const (
	roleMatch protocol.Role = "match"
	roleWorth protocol.Role = "worth"
)

// maxDiffBytes is what one of Twofold's own calls takes.
const maxDiffBytes = 300 << 10

// question is what the judge is asked about one commit.
type question struct {
	role protocol.Role
	// yesNoKeys are what the judge must say of each issue.
	yesNoKeys []string
	issues    []shownIssue
	// Bug is for matching. Message and Diff are for worth.
	Bug, Message, Diff string
}

// shownIssue has nothing of how the reviewers rated an issue, which would sway the judge.
type shownIssue struct {
	ID     string `json:"id"`
	Title  string `json:"title"`
	File   string `json:"file"`
	Line   int    `json:"line"`
	Detail string `json:"detail"`
	Fix    string `json:"fix"`
}

func show(issues []issue.Issue) (shown []shownIssue) {
	for _, one := range issues {
		shown = append(shown, shownIssue{ID: one.ID, Title: one.Title, File: one.File, Line: one.Line, Detail: one.Detail, Fix: one.Fix})
	}
	return shown
}

// questionAbout reads what it needs of the commit from checkout.
func questionAbout(ctx context.Context, c commit, issues []issue.Issue, checkout string) (question, error) {
	if c.Kind == kindBug {
		return question{role: roleMatch, yesNoKeys: []string{"same_bug"}, issues: show(issues), Bug: c.About}, nil
	}
	fixedOrAsked := slices.DeleteFunc(slices.Clone(issues), func(one issue.Issue) bool { return !isFixedOrAsked(one.State) })
	q := question{role: roleWorth, yesNoKeys: []string{"worth_it", "trade_off", "only_missing_test"}, issues: show(fixedOrAsked)}
	message, err := runGit(ctx, checkout, "log", "-1", "--no-show-signature", "--encoding=UTF-8", "--format=%B", string(c.ID))
	if err != nil {
		return q, err
	}
	q.Message = strings.TrimSpace(message)
	q.Diff, err = diffOf(ctx, git.Dir{Path: checkout}, c.ID)
	return q, err
}

func diffOf(ctx context.Context, checkout git.Dir, id git.ID) (string, error) {
	parent, err := checkout.FirstParent(ctx, id)
	if err != nil {
		return "", err
	}
	var diff strings.Builder
	if err := checkout.WriteDiff(ctx, &diff, parent, id); err != nil {
		return "", err
	}
	if diff.Len() > maxDiffBytes {
		return text.Head(diff.String(), maxDiffBytes) + "\n[The diff is cut here. Read the other files in your working directory.]", nil
	}
	return diff.String(), nil
}

// Issues is for the prompts.
func (q question) Issues() string { return string(encode(q.issues)) }

func (q question) prompt() (string, error) {
	var prompt strings.Builder
	err := prompts.ExecuteTemplate(&prompt, string(q.role)+".txt", q)
	return strings.ToValidUTF8(prompt.String(), "\uFFFD"), err
}

// input is the issues as a command agent expects them.
func (q question) input() (input protocol.Input) {
	for _, one := range q.issues {
		finding := protocol.Finding{Title: one.Title, File: one.File, Line: one.Line, Detail: one.Detail, Fix: one.Fix}
		input.Findings = append(input.Findings, protocol.Item{ID: one.ID, Finding: finding})
	}
	return input
}
