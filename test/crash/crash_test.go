//go:build linux

// Package crash kills the built binary with SIGKILL, resumes it until it finishes, and compares what it
// leaves with an undisturbed run. docs/crash-test.md describes the method.
package crash

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"twofold/internal/testkit/rig"
)

var (
	runs  = flag.Int("runs", 6, "how many runs to kill at random")
	seed  = flag.Uint64("seed", 1, "the seed that the kills follow from")
	every = flag.String("every", "", "in place of random kills, kill once at every boundary whose \"scenario: place #n\" matches this `pattern`")
	only  = flag.String("scenarios", "", "use only the scenarios whose names match this `pattern`")
	ctrlC = flag.Bool("ctrl-c", false, "send SIGINT in place of SIGKILL")
)

var bin, shimDir string

func TestMain(m *testing.M) {
	if shim := shims[filepath.Base(os.Args[0])]; shim != nil {
		os.Exit(shim(os.Args[1:]))
	}
	os.Exit(rig.MainInMemory(&bin, m.Run))
}

// reference is an undisturbed run of a scenario.
type reference struct {
	scenario
	ending
	boundaries []boundary
}

var dealsWithForge = regexp.MustCompile(`git (push|fetch)|the request`)

func (of *reference) nearForge() []boundary {
	return slices.DeleteFunc(slices.Clone(of.boundaries), func(at boundary) bool { return !dealsWithForge.MatchString(at.place) })
}

// plan is the kills of one run.
type plan struct {
	of    *reference
	kills []kill
}

func TestAKilledRunEndsAsAnUndisturbedOne(t *testing.T) {
	shimDir = t.TempDir()
	must(t, installShims(shimDir))
	var references []*reference
	for _, one := range scenarios {
		if regexp.MustCompile(*only).MatchString(one.name) {
			// In a test of its own, a scenario that lacks gh is skipped alone.
			t.Run("undisturbed-"+one.name, func(t *testing.T) { references = append(references, undisturbed(t, one)) })
		}
	}
	if t.Failed() || len(references) == 0 {
		return
	}
	plans := randomPlans(references)
	if *every != "" {
		plans = everyBoundary(references, regexp.MustCompile(*every))
	}
	count := tally{began: time.Now(), victims: map[victims]int{}}
	t.Cleanup(func() { count.print(t) })
	for number, one := range plans {
		t.Run(fmt.Sprintf("%d-%s", number+1, one.of.name), func(t *testing.T) {
			t.Parallel()
			r := newTrial(t, one.of.scenario)
			defer count.add(r)
			r.finish(one.kills)
			r.compare(r.judge(), one.of.ending)
		})
	}
}

func undisturbed(t *testing.T, s scenario) *reference {
	r := newTrial(t, s)
	r.finish(nil)
	made := strings.Split(read(filepath.Join(r.work, "calls.log")), "\n")
	for _, call := range s.calls {
		if !slices.Contains(made, call) {
			t.Errorf("the scenario %s made no call %q, only %q", s.name, call, made)
		}
	}
	t.Logf("%s: %d agent calls, %d boundaries", s.name, len(made)-1, len(r.boundaries))
	return &reference{scenario: s, ending: r.judge(), boundaries: r.boundaries}
}

var allVictims = []victims{alone, withGuardian, everything, everything}

// randomPlans kills each run up to four times. A later kill often strikes while the last one is being recovered from.
func randomPlans(references []*reference) (plans []plan) {
	for number := range *runs {
		random := rand.New(rand.NewPCG(*seed, uint64(number)))
		one := plan{of: references[number%len(references)]}
		reach := len(one.of.boundaries)
		for range 1 + random.IntN(4) {
			next := kill{at: boundary{anywhere, 1 + random.IntN(reach)}, victims: allVictims[random.IntN(len(allVictims))]}
			if len(one.kills) == 0 && one.of.onForge != nil {
				// The other scenarios cover the rest, where most boundaries are.
				nearForge := one.of.nearForge()
				next.at = nearForge[random.IntN(len(nearForge))]
			}
			if random.IntN(3) > 0 {
				// A git command takes a few milliseconds.
				next.delay = time.Duration(1+random.IntN(8000)) * time.Microsecond
			}
			one.kills, reach = append(one.kills, next), max(10, (reach-next.at.nth)>>random.IntN(5))
		}
		plans = append(plans, one)
	}
	return plans
}

// everyBoundary kills git too wherever the boundary lies inside it. Elsewhere the seed chooses the victims.
func everyBoundary(references []*reference, wanted *regexp.Regexp) (plans []plan) {
	random := rand.New(rand.NewPCG(*seed, 0))
	for _, of := range references {
		for _, at := range of.boundaries {
			single := kill{at: at, victims: allVictims[random.IntN(len(allVictims))]}
			if strings.HasPrefix(at.place, "inside git") {
				single.victims = everything
			}
			if wanted.MatchString(fmt.Sprintf("%s: %s #%d", of.name, at.place, at.nth)) {
				plans = append(plans, plan{of: of, kills: []kill{single}})
			}
		}
	}
	return plans
}

// tally holds the figures.
type tally struct {
	mutex                                sync.Mutex
	began                                time.Time
	runs, failed, unhurt, kills, carried int
	victims                              map[victims]int
}

func (c *tally) add(r *trial) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.runs, c.kills, c.carried = c.runs+1, c.kills+len(r.kills), c.carried+len(r.stored)
	for _, one := range r.kills {
		c.victims[one.victims]++
	}
	if len(r.kills) == 0 {
		c.unhurt++
	}
	if r.Failed() {
		c.failed++
	}
}

func (c *tally) print(t *testing.T) {
	fmt.Fprintf(t.Output(), "seed %d: %d runs in %s, %d failed, %d ended before their first kill\n", *seed, c.runs, time.Since(c.began).Round(time.Second), c.failed, c.unhurt)
	fmt.Fprintf(t.Output(), "%d kills: %d of %s, %d of %s, %d of %s\n", c.kills, c.victims[alone], alone, c.victims[withGuardian], withGuardian, c.victims[everything], everything)
	fmt.Fprintf(t.Output(), "%d stored answers were carried over a kill\n", c.carried)
	if c.kills == 0 {
		t.Error("nothing was killed")
	}
}
