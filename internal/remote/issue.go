package remote

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"twofold/internal/fault"
	"twofold/internal/forge"
	"twofold/internal/text"
)

// TaskOf makes a task of an open issue and the comments on it that are trusted.
func TaskOf(ctx context.Context, from forge.Talk, number int, trust *Trust) (string, error) {
	issue, err := from.Issue(ctx, number)
	if forge.Is(err, forge.NotFound) {
		return "", fault.New(fault.Usage, fmt.Sprintf("there is no issue %d: %v", number, err), "check its number, and that the remote is the project's")
	}
	if err != nil {
		return "", err
	}
	isTrusted, err := trust.Trusts(ctx, issue.Author)
	switch {
	case err != nil:
		return "", err
	case issue.IsPull:
		return "", fault.New(fault.Usage, fmt.Sprintf("#%d is a pull request, and no issue", number), fmt.Sprintf("to review it, use `twofold review --pr %d`", number))
	case issue.State != forge.Open:
		return "", fault.New(fault.Usage, fmt.Sprintf("issue %d is closed", number), "reopen it, or give the task in your own words")
	case !isTrusted:
		return "", fault.New(fault.Usage, fmt.Sprintf("issue %d is by %s, who has no write access, and its text would steer code that runs with your rights", number, issue.Author.Login),
			fmt.Sprintf("read %s; if you trust it, add --trust %s", issue.URL, text.ShellWord(issue.Author.Login)))
	}
	comments, err := from.IssueComments(ctx, number)
	if err != nil {
		return "", err
	}
	comments, err = trust.Keep(ctx, comments)
	parts := []string{text.Line(issue.Title, 300), tidied(issue.Body)}
	for _, comment := range comments {
		parts = append(parts, said(comment))
	}
	return paragraphs(parts), err
}

func tidied(body string) string { return strings.TrimSpace(text.Printable(text.WithLF(body))) }

func said(comment forge.Comment) string {
	return text.Line(comment.Author.Login, 100) + " wrote:\n" + quoted(comment.Body)
}

// quoted keeps a text from passing for another's.
func quoted(body string) string { return "> " + strings.ReplaceAll(tidied(body), "\n", "\n> ") }

func paragraphs(parts []string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n\n")
}
