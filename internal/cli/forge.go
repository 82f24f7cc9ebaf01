package cli

import (
	"errors"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"twofold/internal/config"
	"twofold/internal/fault"
	"twofold/internal/pipeline"
)

// issueOnForge is a flag that takes an issue's number, with or without its #.
type issueOnForge struct{ value *int }

func (i issueOnForge) String() string { return strconv.Itoa(*i.value) }
func (i issueOnForge) Type() string   { return "int" }

func (i issueOnForge) Set(word string) (err error) {
	if *i.value != 0 {
		return errors.New("a run takes one issue")
	}
	*i.value, err = strconv.Atoi(strings.TrimPrefix(word, "#"))
	if err != nil || *i.value < 1 {
		return errors.New("it must be an issue's number")
	}
	return nil
}

func addTrustFlag(command *cobra.Command, logins *[]string) {
	command.Flags().StringSliceVar(logins, "trust", nil, "also take what `LOGIN` has written on the forge, who has no write access; may be repeated")
}

// settleDelivery reads --no-merge as the delivery that it is, and refuses flags that cannot go together.
func settleDelivery(task *pipeline.TaskRequest) error {
	switch {
	case len(task.Trust) > 0 && task.Issue == 0:
		return fault.New(fault.Usage, "--trust is for what is written on an issue", "add --issue N, or leave it out")
	case task.NoMerge && task.Deliver == config.DeliverMerge:
		return fault.New(fault.Usage, "--no-merge and --deliver merge ask for different things", "drop one of them")
	case task.NoMerge && task.Deliver == "":
		task.Deliver = config.DeliverBranch
	}
	task.NoMerge = false
	return nil
}
