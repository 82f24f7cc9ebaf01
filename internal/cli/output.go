package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"twofold/internal/fault"
	"twofold/internal/report/phrase"
	"twofold/internal/result"
)

// printJSON prints the one object of --json.
func printJSON[T any](w io.Writer, object T) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(object)
}

// say prints a line of a command's answer. Nothing in it can drive the terminal.
func (a *app) say(line string) { fmt.Fprintln(a.terminal.Out, phrase.Inert(line)) }

// remark prints a line beside the answer.
func (a *app) remark(line string) { fmt.Fprintln(a.terminal.Err, phrase.Inert(line)) }

// fail is the one place where an error becomes an exit code.
func (a *app) fail(ctx context.Context, err error) int {
	problem := fault.From(err)
	code := result.ExitUsage
	switch problem.Kind {
	case fault.State, fault.Disk, fault.Git, fault.Internal:
		code = result.ExitFailed
	}
	if ctx.Err() != nil {
		problem = fault.New(fault.Interrupted, "interrupted", "run the command again")
		code = result.ExitInterrupted
	}
	a.remark("twofold: " + strings.TrimSpace(problem.Message) + "\n  cure: " + strings.ReplaceAll(problem.Cure, "\n", "\n  cure: "))
	if a.json {
		_ = printJSON(a.terminal.Out, struct {
			Error *fault.Error `json:"error"`
		}{problem})
	}
	return code
}
