package report

import (
	"io"

	"twofold/internal/result"
)

// Digest writes what a person reads when a queue ends. A result without an ID is a task that was not started.
func Digest(w io.Writer, runs []result.Result) error {
	var p textPage
	p.table([]string{"Run", "Outcome", "Cost", "Title", "Reason", "Next"}, mapped(runs, func(run result.Result) []string {
		return []string{run.ID, standing(run), briefCost(run), run.Title, run.Reason, run.Next}
	}))
	return writeString(w, p.String())
}
