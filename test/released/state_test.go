package released

import (
	"fmt"
	"strings"
	"testing"

	"twofold/internal/result"
	"twofold/internal/testkit/rig"
)

// callPrice is in dollars. A power of two keeps the sums exact.
const callPrice = 0.25

// state is one way for a run to stop, and what must follow from there.
type state struct {
	name string
	// script holds the top-level keys of agent.toml, and rules its `on` entries.
	script string
	rules  []string

	// These make the fixture. They are not used once it exists.
	config string            // .twofold.toml, beside the line that keeps the team small
	files  map[string]string // of the first commit
	faults []string          // rules that come before the others
	reach  func(*testing.T, *rig.World)

	// mend is what the user does first, decide the arguments of `twofold decide`, and next the command that goes on.
	mend   func(*testing.T, *rig.World)
	decide []string
	next   []string

	// ends is the outcome after that, if not clean.
	ends result.Outcome
	// calls are all the further calls, as the fake agent names them, in any order.
	calls []string
	// delivered gives a text that each of these files of the checkout must then hold.
	delivered map[string]string
}

func agentScript(script string, rules []string) string {
	return fmt.Sprintf("usd = %g\n%s\non = [%s]\n", callPrice, script, strings.Join(rules, ",\n"))
}

// stopsAs reaches a state with one command.
func stopsAs(outcome result.Outcome, args ...string) func(*testing.T, *rig.World) {
	return func(_ *testing.T, w *rig.World) { w.Twofold(outcome, args...) }
}

// reviewRound is the calls of a round that finds nothing, and then any others.
func reviewRound(round int, others ...string) []string {
	return append(others, fmt.Sprint("a review tests ", round), fmt.Sprint("b review all ", round))
}

// taskRound is reviewRound with the QA that a task has.
func taskRound(round int, others ...string) []string {
	return reviewRound(round, append(others, "a qa")...)
}

var (
	resume = []string{"resume"}
	merge  = []string{"merge"}

	mainFile = map[string]string{"main.go": "package main\n"}
)

const (
	oneFinding = `finding = [{ title = "Off by one" }]`
	// The first is fixed at once, and the second is put to the user as issue 2.
	agreedAndDisputed = `finding = [{ title = "Off by one" }, { title = "No limit", severity = "medium", verdict = "refute" }]`
	qaFails           = `{ role = "qa", status = "FAIL", issues = ["The header is missing"] }`
)
