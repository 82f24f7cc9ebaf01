package plan

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"twofold/internal/protocol"
)

// Markdown sets out a plan as a document that reviewers can judge and a fixer can edit.
func Markdown(task string, subtasks []protocol.Subtask) string {
	var doc strings.Builder
	// Quoted, so that the task's own headings and fences do not become the plan's.
	fmt.Fprintf(&doc, "# Plan\n\n## Task\n\n> %s\n\n", strings.ReplaceAll(strings.TrimSpace(task), "\n", "\n> "))
	doc.WriteString("## Subtasks\n\nEach subtask goes to one coder, and starts once those that it depends on are done.\n" +
		"The others run at the same time, and their coders do not see each other's work.\n")
	for _, subtask := range subtasks {
		fmt.Fprintf(&doc, "\n### %s\n\n%s\n\n- Creates: %s\n- Modifies: %s\n- Depends on: %s\n", subtask.ID, subtask.Description,
			codeList(subtask.FilesToCreate), codeList(subtask.FilesToModify), codeList(subtask.DependsOn))
	}
	return doc.String()
}

var (
	headingMark = regexp.MustCompile(`^#+\s+`)
	frontMatter = regexp.MustCompile(`\A---\n[\w-]+:(?s:.*?)\n---\n`)
)

// Headline is the first line of a task or a description that has any words, fit to be a commit's subject.
func Headline(description string) string {
	for line := range strings.Lines(frontMatter.ReplaceAllString(description, "")) {
		if strings.ContainsFunc(line, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }) {
			return headingMark.ReplaceAllString(strings.TrimSpace(line), "")
		}
	}
	return "Do the task"
}

func codeList(names []string) string {
	if len(names) == 0 {
		return "nothing"
	}
	return "`" + strings.Join(names, "`, `") + "`"
}
