package cli

import (
	"errors"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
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
	command.Flags().StringSliceVar(logins, "trust", nil, "also take what `LOGIN` has written on the forge, even without write access; may be repeated")
}
