//go:build linux

package sequence

import (
	"fmt"
	"os"
)

// respond lets a stand-in pass, or stops the command there.
func (s *sequence) respond(c *command, v visitor) {
	if c.signal != nil {
		return
	}
	s.visits[v.point()]++
	visit := fmt.Sprintf("%s #%d", v.point(), s.visits[v.point()])
	d := s.dice("stop", visit)
	stops := s.mayDisturb() && d.oneIn(oddsOfStop(v.arrival))
	// After a sabotage Twofold may already be tidying up, and no program can keep what is written in that instant.
	if s.mayDisturb() && !c.sabotaged {
		s.meddleMeanwhile(v.arrival, visit)
	}
	if v.Name == "check" {
		s.checkedTrees = append(s.checkedTrees, s.treeOf(v.Dir, "HEAD"))
	}
	if !v.isAgent() {
		if stops {
			s.stop(d, c, v, visit)
		} else {
			v.release(response{})
		}
		return
	}

	asked := s.hear(v.arrival, visit)
	// Half of the agents that are stopped have made their edits.
	if v.Request.Write && (!stops || d.oneIn(2)) {
		s.work(asked)
	}
	if stops {
		s.stop(d, c, v, visit)
	} else {
		v.release(s.answer(asked))
	}
}

// oddsOfStop makes the frequent points rarer stops, so that the others get their share.
func oddsOfStop(message arrival) int {
	switch {
	case message.Request.Write:
		return 4
	case message.Name == "check", message.Name == "hook":
		return 6
	case message.Name == "setup":
		return 14
	default:
		return 9
	}
}

func (s *sequence) stop(d dice, c *command, v visitor, visit string) {
	canFail := v.isAgent() || v.Name == "hook"
	if canFail && d.oneIn(3) {
		s.record("stop: an agent or the hook fails", "  %s fails", visit)
		c.sabotaged = true
		v.release(response{ExitCode: 1})
		return
	}
	// An answer that crosses with the signal would have to be asked for again. test/crash strikes there.
	waitUntil(func() bool { return s.show().Usage.Tokens >= len(s.answered) })
	c.signal = pick(d, os.Interrupt, os.Kill)
	s.record("stop: "+c.signal.String(), "  signal %q at %s", c.signal, visit)
	_ = c.Process.Signal(c.signal) // A sabotage may have ended it already.
}
