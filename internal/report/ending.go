package report

import (
	"slices"
	"strings"

	"twofold/internal/fault"
	"twofold/internal/result"
	"twofold/internal/text"
)

// failureOf is the run's error, unless that only repeats a coder's question.
func failureOf(run result.Result) *fault.Error {
	isRepeated := func(one result.Subtask) bool {
		return strings.HasSuffix(run.Error.Message, text.Line(one.Question, len(run.Error.Message)))
	}
	if run.AwaitsAnswer() && slices.ContainsFunc(run.Blocked(), isRepeated) {
		return nil
	}
	return run.Error
}

// isRemark says that a stop is only an agent's word to a person, and must not look like a failure.
func isRemark(stop *fault.Error) bool { return stop.Kind == fault.NothingToDo }

// nextSteps are the commands to choose from.
func nextSteps(run result.Result) []string {
	switch {
	case run.AwaitsApproval():
		return choices([][]string{
			{"twofold approve " + run.ID, "# go on with the plan's file, edited or not"},
			{"twofold revise " + run.ID + " TEXT", "# have it planned again"},
			{"twofold discard " + run.ID, "# drop the run"},
		})
	case run.AwaitsAnswer():
		return []string{oneLine("twofold revise " + run.ID + " 'YOUR ANSWER'")}
	case run.Next != "":
		return []string{oneLine(run.Next)}
	}
	return nil
}

func choices(rows [][]string) []string { return mapped(columns(rows), strings.TrimSpace) }
