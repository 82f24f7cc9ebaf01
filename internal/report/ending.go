package report

import (
	"slices"
	"strings"

	"twofold/internal/fault"
	"twofold/internal/result"
	"twofold/internal/text"
)

// ending is what a run has stopped on, and how it goes on.
type ending struct {
	// Failure is nil where the stop is only an agent's word to a person, which must not look like an error.
	Failure *fault.Error
	// Why is that word, unless it is a coder's question. How says how to reply.
	Why, How string
	// Next has the commands to choose from.
	Next []string
}

func endingOf(run result.Result) ending {
	end := ending{Next: nextCommands(run)}
	switch {
	case run.Error == nil:
	case run.Error.Kind == fault.NothingToDo:
		end.Why = run.Error.Message
		end.How = run.Error.Cure
	case errorIsAQuestion(run):
		end.How = run.Error.Cure
	default:
		end.Failure = run.Error
	}
	return end
}

// errorIsAQuestion is false where one coder asks and the error is about another, which changed nothing.
func errorIsAQuestion(run result.Result) bool {
	return run.AwaitsAnswer() && slices.ContainsFunc(run.Blocked(), func(one result.Subtask) bool {
		return strings.HasSuffix(run.Error.Message, text.Line(one.Question, len(run.Error.Message)))
	})
}

func nextCommands(run result.Result) []string {
	switch {
	case run.AwaitsApproval():
		return mapped(columns([][]string{
			{"twofold approve " + run.ID, "# the file, edited or not"},
			{"twofold revise " + run.ID + " TEXT", "# plan again"},
			{"twofold discard " + run.ID, "# drop the run"},
		}), strings.TrimSpace)
	case run.AwaitsAnswer():
		return []string{oneLine("twofold revise " + run.ID + " TEXT")}
	case run.Next != "":
		return []string{oneLine(run.Next)}
	}
	return nil
}
