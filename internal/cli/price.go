package cli

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"twofold/internal/protocol"
	"twofold/internal/report"
	"twofold/internal/result"
	"twofold/internal/run"
)

// addPriceFlags adds the flags that choose, or show, what a new run's reviews cost.
func addPriceFlags(command *cobra.Command, flags *run.FlagsGiven, dryRun *bool) {
	set := command.Flags()
	set.VarPF(override{&flags.Quick}, "quick", "", "have one reviewer on each side, and no team").NoOptDefVal = "true"
	set.Var(areas{&flags.Focus}, "focus", "make the first side's team of these `AREAS`, with commas between: "+strings.Join(areaChoice(nil).words(), ", "))
	command.MarkFlagsMutuallyExclusive("quick", "focus")
	set.BoolVar(dryRun, "dry-run", false, "start nothing, and estimate the calls and tokens of the first round")
}

// override is a switch that can also turn off what a config file turns on.
type override struct{ value **bool }

func (o override) String() string   { return strconv.FormatBool(*o.value != nil && **o.value) }
func (o override) Type() string     { return "bool" }
func (o override) IsBoolFlag() bool { return true }

func (o override) Set(word string) error {
	isOn, err := strconv.ParseBool(word)
	if err != nil {
		return errors.New("it must be true or false")
	}
	*o.value = &isOn
	return nil
}

// areas is a flag that takes the areas of a team. It may be repeated.
type areas struct{ value *[]protocol.Focus }

func (a areas) String() string { return "" }
func (a areas) Type() string   { return "strings" }

func (a areas) Set(list string) error {
	for word := range strings.SplitSeq(list, ",") {
		var area protocol.Focus
		err := areaChoice(&area).Set(strings.TrimSpace(word))
		switch {
		case area == protocol.FocusAll:
			return errors.New("for one reviewer on each side, use --quick")
		case err != nil:
			return err
		case !slices.Contains(*a.value, area):
			*a.value = append(*a.value, area)
		}
	}
	return nil
}

func areaChoice(area *protocol.Focus) choice[protocol.Focus] {
	return choice[protocol.Focus]{value: area, allowed: protocol.TeamAreas}
}

func (a *app) printDryRun(dry result.DryRun, failure error) error {
	switch {
	case failure != nil:
		return failure
	case a.json:
		return printJSON(a.terminal.Out, dry)
	}
	return report.DryRun(a.terminal.Out, dry)
}
