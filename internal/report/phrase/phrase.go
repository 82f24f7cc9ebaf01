// Package phrase words the parts of a run once, so that reports and screens say them alike.
// What it returns still holds untrusted text: whoever prints it escapes it.
package phrase

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"twofold/internal/issue"
	"twofold/internal/protocol"
)

// Speaker names a side: "first (claude)".
func Speaker(p issue.Position) string {
	if p.Agent == "" {
		return string(p.Side)
	}
	return fmt.Sprintf("%s (%s)", p.Side, p.Agent)
}

var stances = map[protocol.Stance]string{
	issue.Raise:       "raised it",
	issue.Silent:      "gave no verdict",
	protocol.Confirm:  "confirms it",
	protocol.Refute:   "refutes it",
	protocol.Unsure:   "is unsure",
	protocol.Withdraw: "withdrew it",
	protocol.Accept:   "accepts the other view",
	protocol.Maintain: "maintains it",
}

// Stance says where a side stands: "maintains it (high)".
func Stance(p issue.Position) string {
	said := cmp.Or(stances[p.Stance], string(p.Stance))
	if p.Severity == "" || p.Drops() {
		return said
	}
	return fmt.Sprintf("%s (%s)", said, p.Severity)
}

// Voice is Speaker and Stance as one sentence.
func Voice(p issue.Position) string { return Speaker(p) + " " + Stance(p) }

// Effect says what taking a position does.
func Effect(p issue.Position) string {
	if p.Drops() {
		return "leave the code as it is"
	}
	return "fix it this way"
}

// FixOf is the fix that taking a position leads to, or empty if it leads to none.
func FixOf(i issue.Issue, p issue.Position) string {
	if p.Drops() || p.Undecided() {
		return ""
	}
	return i.FixBy(p)
}

// Decision says what a person chose.
func Decision(d issue.Decision) string {
	switch d.Action {
	case issue.Take:
		return fmt.Sprintf("took the %s side", d.Side)
	case issue.Instruct:
		return "instructed: " + d.Instruction
	case issue.Fix:
		return "asked for its fix"
	default:
		return "dismissed it"
	}
}

// Proof heads a proof, and never lets a failed attempt pass for one.
func Proof(p issue.Proof) string {
	if p.Valid {
		return "Proved by a failing test"
	}
	return "Not proved"
}

// Issue gives an issue in a line: "3. [high] Title (a.go:7)".
func Issue(i issue.Issue) string { return i.ID + ". " + Finding(i.Finding) }

// Finding gives a finding in a line: "[high] Title (a.go:7)".
func Finding(f protocol.Finding) string {
	line := fmt.Sprintf("[%s] %s", f.Severity, f.Title)
	if f.File == "" {
		return line
	}
	return fmt.Sprintf("%s (%s)", line, issue.Place(f))
}

// States lists the states, those that need attention first.
var States = []issue.State{
	issue.NeedsDecision, issue.Open, issue.FixUnreviewed, issue.Deferred, issue.Fixed, issue.Informational, issue.Dismissed, issue.Withdrawn,
}

// Tally counts issues by state: "1 open, 2 fixed".
func Tally(counts map[issue.State]int) string {
	var parts []string
	for _, state := range States {
		if counts[state] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[state], state))
		}
	}
	return strings.Join(parts, ", ")
}

// Duration gives at most two units: "42s", "3m05s", "2h10m".
func Duration(d time.Duration) string {
	seconds := int(max(d, 0) / time.Second)
	switch {
	case seconds >= 3600:
		return fmt.Sprintf("%dh%02dm", seconds/3600, seconds/60%60)
	case seconds >= 60:
		return fmt.Sprintf("%dm%02ds", seconds/60, seconds%60)
	}
	return fmt.Sprintf("%ds", seconds)
}

// Join joins the parts that are not empty.
func Join(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return part == "" }), separator)
}

// Counted is "3 done", or empty where there are none.
func Counted(count int, state string) string {
	if count == 0 {
		return ""
	}
	return fmt.Sprintf("%d %s", count, state)
}

// BriefCost stands for unpriced tokens with a plus sign, to keep a column narrow. It is empty when nothing was reported.
func BriefCost(spent protocol.Usage) string {
	if spent.USD > 0 && spent.UnpricedTokens > 0 {
		return protocol.Usage{USD: spent.USD}.String() + "+"
	}
	return spent.String()
}
