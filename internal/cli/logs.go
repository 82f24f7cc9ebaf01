package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"twofold/internal/pipeline"
	"twofold/internal/result"
	"twofold/internal/store"
)

// loggedCall is a call with its files. Those that it lacks are empty.
type loggedCall struct {
	result.Call
	Dir    string `json:"dir"`
	Prompt string `json:"prompt,omitempty"`
	Output string `json:"output"`
	Answer string `json:"answer"`
}

func (a *app) logsCommand() *cobra.Command {
	var only string
	var prompts bool
	command := &cobra.Command{
		Use:               "logs [RUN]",
		Short:             "Print each agent call's raw output and answer",
		Example:           "  twofold logs\n  twofold logs 3fa9 --call security --prompts",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: a.completeRun,
		RunE: a.reading(func(_ context.Context, project pipeline.Project, args []string) error {
			found, err := project.Store.Find(runArgument(args), project.Repo.Path, anyRun)
			if err != nil {
				return err
			}
			calls := []loggedCall{}
			for _, call := range found.Calls() {
				if strings.Contains(call.Key, only) {
					calls = append(calls, readCall(call.Call, project.Store.CallDir(found.ID(), call.Key), prompts))
				}
			}
			if a.json {
				return printJSON(a.terminal.Out, struct {
					Version int          `json:"version"`
					ID      string       `json:"id"`
					Calls   []loggedCall `json:"calls"`
				}{result.Version, found.ID(), calls})
			}
			if len(calls) == 0 {
				a.remark("Run " + found.ID() + " has made no such call.")
			}
			for _, call := range calls {
				a.sayCall(call)
			}
			return nil
		}),
	}
	command.Flags().StringVar(&only, "call", "", "only the calls with `TEXT` in their key")
	command.Flags().BoolVar(&prompts, "prompts", false, "print the prompts too")
	return command
}

func readCall(call result.Call, dir store.CallDir, withPrompt bool) loggedCall {
	logged := loggedCall{Call: call, Dir: string(dir)}
	output, _ := os.ReadFile(dir.File(store.OutputFile))
	logged.Output = string(output)
	if receipt, _ := dir.Receipt(); receipt != nil {
		logged.Answer = string(receipt.Answer)
	}
	if withPrompt {
		prompt, _ := os.ReadFile(dir.File(store.PromptFile))
		logged.Prompt = string(prompt)
	}
	return logged
}

func (a *app) sayCall(call loggedCall) {
	ending := "unfinished"
	if !call.Ended.IsZero() {
		ending = cmp.Or(call.Failure, "answered in "+call.Ended.Sub(call.Started).Round(100*time.Millisecond).String())
	}
	a.say(strings.TrimSpace(fmt.Sprintf("=== %s (%s): %s %s", call.Key, call.Agent, ending, call.Usage)) + "\n" + call.Dir)
	for _, part := range [][2]string{{"prompt", call.Prompt}, {"output", call.Output}, {"answer", call.Answer}} {
		if part[1] != "" {
			a.say("--- " + part[0] + "\n" + strings.TrimRight(part[1], "\n"))
		}
	}
	a.say("")
}
