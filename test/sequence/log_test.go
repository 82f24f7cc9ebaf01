//go:build linux

package sequence

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"
)

// record adds a step to those that are printed, and counts it under its kind.
func (s *sequence) record(kind, format string, args ...any) {
	s.tally.add(kind)
	s.note(format, args...)
}

func (s *sequence) note(format string, args ...any) {
	s.steps = append(s.steps, fmt.Sprintf(format, args...))
}

// fail puts a fault among the steps, where it first showed. The sequence goes on, so that one fault hides no other.
func (s *sequence) fail(format string, args ...any) {
	s.t.Fail()
	line := "FAULT: " + fmt.Sprintf(format, args...)
	if !slices.Contains(s.steps, line) {
		s.steps = append(s.steps, line)
	}
}

func (s *sequence) printSteps() {
	if s.t.Failed() || *runs == 1 {
		s.t.Logf("go test ./test/sequence -v -runs 1 -seed %d\n%s", s.seed, strings.Join(s.steps, "\n"))
	}
}

// tally counts the steps of all sequences.
type tally struct {
	mutex  sync.Mutex
	counts map[string]int
}

func (c *tally) add(kind string) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.counts[kind]++
}

func (c *tally) print(t *testing.T) {
	for _, kind := range slices.Sorted(maps.Keys(c.counts)) {
		fmt.Fprintf(t.Output(), "%6d %s\n", c.counts[kind], kind)
	}
}
