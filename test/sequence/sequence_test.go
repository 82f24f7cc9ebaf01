//go:build linux

// Package sequence plays seeded random sequences of stops, edits, decisions, revisions and moves of the base against the
// built binary, and checks Twofold's five promises from the outside. docs/sequence-test.md describes the method.
package sequence

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"twofold/internal/result"
	"twofold/internal/testkit/rig"
)

var (
	firstSeed = flag.Uint64("seed", 1, "the seed of the first sequence; each further one takes the next number")
	runs      = flag.Uint64("runs", 8, "how many sequences to play")
	binary    = flag.String("binary", "", "the absolute `path` of a Twofold to test in place of this tree's")
)

const (
	// disturbedCommands is how many commands of a sequence may be stopped, or followed by a person's edits.
	disturbedCommands = 7
	// quietCommands is how many undisturbed commands a run then has to reach its end.
	quietCommands = 8
)

var bin string

func TestMain(m *testing.M) {
	if filepath.Base(os.Args[0]) == standInName {
		os.Exit(standIn(os.Args[1]))
	}
	os.Exit(rig.MainInMemory(&bin, m.Run))
}

func TestThePromisesHoldAfterEveryStep(t *testing.T) {
	self, err := os.Executable()
	must(t, err)
	install(t, standInName, self)
	if *binary != "" {
		install(t, "twofold", *binary)
	}
	total := &tally{counts: map[string]int{}}
	t.Cleanup(func() { total.print(t) })
	for number := range *runs {
		seed := *firstSeed + number
		t.Run(fmt.Sprint("seed-", seed), func(t *testing.T) {
			t.Parallel()
			s := &sequence{t: t, seed: seed, tally: total, visits: map[string]int{}, decided: map[string]string{}}
			t.Cleanup(s.printSteps)
			s.play()
		})
	}
}

// install puts a program on the PATH of every world.
func install(t *testing.T, name, program string) {
	link := filepath.Join(bin, name)
	must(t, os.RemoveAll(link))
	must(t, os.Symlink(program, link))
}

// sequence is one run of Twofold in a world of its own, with a record of all that was done to it.
type sequence struct {
	*rig.World
	t     *testing.T
	seed  uint64
	tally *tally
	steps []string

	isReview bool
	settings settings
	// gitSettings holds the hooks and git's config as they were before the run.
	gitSettings string
	// base is the user's last commit on main.
	base string
	// sharedAsReviewed is the user's sharedFile as a review last took it up.
	sharedAsReviewed string

	commands int
	// lastDisturbed numbers a command. It moves on with each of the lateRequests, which the user makes of a run that has come to rest.
	lastDisturbed, lateRequests int
	// visits counts the arrivals at each named point.
	visits map[string]int
	// answered has the calls that agents have finished, oldest first.
	answered []*call
	// checkedTrees has the trees that Twofold started the check on.
	checkedTrees []string
	marks        []*mark
	// decided holds, by issue, the words that each later prompt must have.
	decided map[string]string
	conversation

	// result is that of the last command.
	result result.Result
	// delivered is the commit that was merged or handed back, once there is one.
	delivered string
}

func (s *sequence) play() {
	s.isReview = s.dice("kind").oneIn(4)
	s.lastDisturbed = disturbedCommands
	s.makeProject()
	s.start()
	for s.delivered == "" || s.wantsMore() {
		if s.wantsMore() {
			s.lastDisturbed = max(s.lastDisturbed, s.commands+2)
		}
		if s.commands >= s.lastDisturbed+quietCommands {
			s.t.Fatalf("the run does not end: %s", s.result.Reason)
		}
		if s.mayDisturb() {
			s.meddle()
		}
		s.clearTheWay()
		s.goOn()
	}
}

func (s *sequence) mayDisturb() bool { return s.commands <= s.lastDisturbed }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
