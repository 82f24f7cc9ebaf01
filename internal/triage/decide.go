package triage

import (
	"fmt"
	"strings"

	"twofold/internal/fault"
	"twofold/internal/issue"
	"twofold/internal/protocol"
)

// Decidable says that a person may decide the issue: any but one whose fix has been made.
func Decidable(i issue.Issue) bool { return i.State != issue.Fixed && i.State != issue.FixUnreviewed }

// Decide applies a person's decision: the issue is dismissed, or open with the fix that they chose.
func Decide(i issue.Issue, decision issue.Decision) (issue.Issue, error) {
	if !Decidable(i) {
		return i, fault.New(fault.Usage, fmt.Sprintf("issue %s is %s, so there is nothing to decide", i.ID, i.State), "`twofold revise TEXT` asks for another change")
	}
	state := issue.Open
	switch position := i.Position(decision.Side); {
	case decision.Action == issue.Instruct && strings.TrimSpace(decision.Instruction) == "":
		return i, fault.New(fault.Usage, "the instruction is empty", "say how the issue is to be fixed")
	case decision.Action == issue.Instruct || decision.Action == issue.Fix:
	case decision.Action == issue.Dismiss || position.Drops():
		state = issue.Dismissed
	case position.Undecided():
		return i, fault.New(fault.Usage, fmt.Sprintf("the %s side took no position on issue %s", decision.Side, i.ID), "take the other side, or use --dismiss or --instruct")
	case position.Fix == "" && position.Stance == protocol.Confirm:
		i.Fix = i.FixBy(position) + "\n\nThe reviewer said: " + position.Reason
	default:
		i.Fix = i.FixBy(position)
	}
	i.State = state
	i.Note = ""
	i.Tries = 0
	i.Decision = &decision
	return i, nil
}
