package plan

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"twofold/internal/protocol"
	"twofold/internal/text"
)

// Plan is the subtasks, with what their planner took for granted and would have asked.
type Plan struct {
	Subtasks               []protocol.Subtask
	Assumptions, Questions []string
}

// The headings and the lists of a plan in Markdown.
const (
	assumptionsHeading = "Assumptions"
	questionsHeading   = "Questions"
	subtasksHeading    = "Subtasks"
	createsList        = "Creates"
	modifiesList       = "Modifies"
	dependsList        = "Depends on"
	emptyList          = "nothing"
)

// ForReview sets the plan out as a document that reviewers can judge and a fixer can edit.
func (p Plan) ForReview(task string) string {
	// Quoted, so that the task's own headings and fences do not become the plan's.
	return fmt.Sprintf("# Plan\n\n## Task\n\n> %s\n\n", strings.ReplaceAll(strings.TrimSpace(task), "\n", "\n> ")) + p.Body() +
		"\nEach subtask goes to one coder, and starts once those that it depends on are done.\n" +
		"The others run at the same time, and their coders do not see each other's work.\n"
}

// ForApproval sets the plan out as a file that a person can edit, and that Parse reads.
func (p Plan) ForApproval(runID string, callsAhead int) string {
	return fmt.Sprintf(`# The plan of run %[1]s

<!--
If you approve, at least %[2]d agent calls lie ahead: one for each subtask, QA, and a round of review.

Edit anything below, and answer a question by writing after it. Subtasks run at the same time,
unless one depends on another or they list the same file.

  twofold approve %[1]s        goes on with this file as it stands
  twofold revise %[1]s TEXT    has the planner plan again
-->

`, runID, callsAhead) + p.Body()
}

// Body is all that the plan says.
func (p Plan) Body() string {
	var sections []string
	for _, remarks := range []struct {
		heading string
		lines   []string
	}{{assumptionsHeading, p.Assumptions}, {questionsHeading, p.Questions}} {
		if len(remarks.lines) > 0 {
			sections = append(sections, "## "+remarks.heading+"\n\n- "+strings.Join(remarks.lines, "\n- "))
		}
	}
	sections = append(sections, "## "+subtasksHeading)
	for _, subtask := range p.Subtasks {
		sections = append(sections, "### "+subtask.ID, escaped(subtask.Description), fmt.Sprintf("- %s: %s\n- %s: %s\n- %s: %s",
			createsList, codeList(subtask.FilesToCreate), modifiesList, codeList(subtask.FilesToModify), dependsList, codeList(subtask.DependsOn)))
	}
	return strings.Join(sections, "\n\n") + "\n"
}

// escaped keeps a description's own lines from passing for the plan's.
func escaped(description string) string {
	lines := strings.Split(text.Decode([]byte(description)), "\n")
	for i, line := range lines {
		if isMarkup(strings.TrimLeft(line, `\`)) {
			lines[i] = `\` + line
		}
	}
	return strings.Join(lines, "\n")
}

func codeList(names []string) string {
	if len(names) == 0 {
		return emptyList
	}
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = "`" + name + "`"
		if strings.Contains(name, "`") {
			quoted[i] = strconv.Quote(name)
		}
	}
	return strings.Join(quoted, ", ")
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
