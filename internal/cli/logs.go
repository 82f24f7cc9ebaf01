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

// loggedCommand is a check, or a setup or relock command, with its output so far.
type loggedCommand struct {
	store.Command
	Output string `json:"output"`
}

func (a *app) logsCommand() *cobra.Command {
	var only string
	var prompts bool
	command := &cobra.Command{
		Use:               "logs [RUN]",
		Short:             "Print the output of each agent call, check and setup, as far as it has come",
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
			commands := readCommands(project.Store, found.ID(), only)
			if a.json {
				return printJSON(a.terminal.Out, struct {
					Version  int             `json:"version"`
					ID       string          `json:"id"`
					Calls    []loggedCall    `json:"calls"`
					Commands []loggedCommand `json:"commands"`
				}{result.Version, found.ID(), calls, commands})
			}
			if len(calls)+len(commands) == 0 {
				a.remark("Run " + found.ID() + " has made no such call.")
			}
			a.sayInOrder(calls, commands)
			return nil
		}),
	}
	command.Flags().StringVar(&only, "call", "", "only the calls and commands with `TEXT` in their key")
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

func readCommands(runs store.Store, id, only string) []loggedCommand {
	commands := []loggedCommand{}
	for _, command := range runs.Commands(id) {
		if strings.Contains(command.Key, only) {
			output, _ := os.ReadFile(runs.CommandDir(id, command.Key).File(store.OutputFile))
			commands = append(commands, loggedCommand{Command: command, Output: string(output)})
		}
	}
	return commands
}

// sayInOrder prints each command before the first call that began after it.
func (a *app) sayInOrder(calls []loggedCall, commands []loggedCommand) {
	for _, command := range commands {
		for len(calls) > 0 && calls[0].Started.Before(command.Started) {
			a.sayCall(calls[0])
			calls = calls[1:]
		}
		ending := endingOf(command.Started, command.Ended, command.Failure, "passed")
		a.say(strings.TrimRight(fmt.Sprintf("=== %s (%s): %s\n%s", command.Key, command.Label, ending, command.Output), "\n") + "\n")
	}
	for _, call := range calls {
		a.sayCall(call)
	}
}

func endingOf(started, ended time.Time, failure, success string) string {
	if ended.IsZero() {
		return "unfinished"
	}
	return cmp.Or(failure, success+" in "+ended.Sub(started).Round(100*time.Millisecond).String())
}

func (a *app) sayCall(call loggedCall) {
	ending := endingOf(call.Started, call.Ended, call.Failure, "answered")
	a.say(strings.TrimSpace(fmt.Sprintf("=== %s (%s): %s %s", call.Key, call.Agent, ending, call.Usage)) + "\n" + call.Dir)
	for _, part := range [][2]string{{"prompt", call.Prompt}, {"output", call.Output}, {"answer", call.Answer}} {
		if part[1] != "" {
			a.say("--- " + part[0] + "\n" + strings.TrimRight(part[1], "\n"))
		}
	}
	a.say("")
}
