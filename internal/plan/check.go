// Package plan decides whether a task needs a plan, and whether a plan can be carried out.
package plan

import (
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"twofold/internal/protocol"
	"twofold/internal/schedule"
)

// MaxSubtasks is the most that one plan may have.
const MaxSubtasks = 32

const maxIDBytes = 100

var notRelative = regexp.MustCompile(`^(/|~/|[A-Za-z]:/)`)

// Check returns the subtasks with trimmed ids and clean paths, or an error with every problem on a line of its own.
func Check(subtasks []protocol.Subtask) ([]protocol.Subtask, error) {
	if len(subtasks) == 0 {
		return nil, errors.New("the plan has no subtasks; it needs at least one")
	}
	var problems []error
	if len(subtasks) > MaxSubtasks {
		problems = append(problems, fmt.Errorf("the plan has %d subtasks; join some, so that there are at most %d", len(subtasks), MaxSubtasks))
	}
	checked := make([]protocol.Subtask, len(subtasks))
	for i, subtask := range subtasks {
		var complaints []string
		checked[i], complaints = clean(subtask)
		name := fmt.Sprintf("subtask %q", checked[i].ID)
		if checked[i].ID == "" || len(checked[i].ID) > maxIDBytes {
			name = fmt.Sprintf("subtask number %d", i+1)
		}
		for _, complaint := range complaints {
			problems = append(problems, fmt.Errorf("%s %s", name, complaint))
		}
	}
	if err := errors.Join(append(problems, schedule.Validate(Items(checked)))...); err != nil {
		return nil, err
	}
	return checked, nil
}

func clean(raw protocol.Subtask) (subtask protocol.Subtask, complaints []string) {
	subtask = protocol.Subtask{ID: strings.TrimSpace(raw.ID), Description: strings.TrimSpace(raw.Description), DependsOn: []string{}}
	switch {
	case subtask.ID == "":
		complaints = append(complaints, "has no id")
	case len(subtask.ID) > maxIDBytes || strings.ContainsFunc(subtask.ID, unicode.IsControl):
		complaints = append(complaints, fmt.Sprintf("needs an id of one line and at most %d bytes", maxIDBytes))
	}
	if subtask.Description == "" {
		complaints = append(complaints, "has no description")
	}
	for _, id := range raw.DependsOn {
		id = strings.TrimSpace(id)
		if !slices.Contains(subtask.DependsOn, id) {
			subtask.DependsOn = append(subtask.DependsOn, id)
		}
	}
	listed := map[string]bool{}
	cleanPaths := func(names []string) []string {
		paths := []string{}
		for _, name := range names {
			cleaned := path.Clean(strings.ReplaceAll(strings.TrimSpace(name), `\`, "/"))
			if flaw := pathFlaw(cleaned); flaw != "" {
				complaints = append(complaints, fmt.Sprintf("names %q, which %s; name a file by its path from the repository's root", name, flaw))
			} else if !listed[cleaned] {
				listed[cleaned] = true
				paths = append(paths, cleaned)
			}
		}
		return paths
	}
	subtask.FilesToCreate = cleanPaths(raw.FilesToCreate)
	subtask.FilesToModify = cleanPaths(raw.FilesToModify)
	return subtask, complaints
}

func pathFlaw(cleaned string) string {
	parts := strings.Split(strings.ToLower(cleaned), "/")
	switch {
	case notRelative.MatchString(cleaned):
		return "is absolute"
	case parts[0] == "..":
		return "is outside the repository"
	case slices.Contains(parts, ".git"):
		return "is inside .git"
	case cleaned == "." || strings.ContainsFunc(cleaned, unicode.IsControl):
		return "is not a file's name"
	}
	return ""
}

// Items gives the scheduler a plan's graph. Names that macOS takes for one file are one name.
func Items(subtasks []protocol.Subtask) []schedule.Item {
	items := make([]schedule.Item, len(subtasks))
	fold := cases.Fold()
	for i, subtask := range subtasks {
		items[i] = schedule.Item{ID: subtask.ID, After: subtask.DependsOn}
		for _, file := range subtask.Files() {
			items[i].Holds = append(items[i].Holds, norm.NFC.String(fold.String(file)))
		}
	}
	return items
}

// FromJSON reads and checks a plan that is written as a planner's answer.
func FromJSON(content string) (Plan, error) {
	answer, err := protocol.Parse[protocol.PlanAnswer](protocol.RolePlan, []byte(content))
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		// The offset counts from the first thing that is not white space.
		offset := len(content) - len(strings.TrimLeftFunc(content, unicode.IsSpace)) + int(syntax.Offset)
		return Plan{}, &LineError{Line: 1 + strings.Count(content[:min(offset, len(content))], "\n"), Err: syntax}
	}
	if err != nil {
		return Plan{}, err
	}
	subtasks, err := Check(answer.Subtasks)
	return Plan{Subtasks: subtasks, Assumptions: answer.Assumptions, Questions: answer.Questions}, err
}
