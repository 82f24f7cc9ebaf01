//go:build linux

package sequence

import (
	"fmt"
	"slices"
	"strings"
)

// settings are the part of the configuration that a sequence changes.
type settings struct {
	// worker has every seat but the reviewers'.
	worker    string
	reviewers [2]string
	checks    []string
}

const configFile = `checks = ["%s"]
setup = ["sh -e setup.sh"]
copy = [".env"]
focus = ["security", "tests"]
roles = { planner = %[2]q, coder = %[2]q, qa = %[2]q, fixer = %[2]q, reviewers = [%[3]q, %[4]q] }
agents.a = { kind = "command", command = ["stand-in", "a"] }
agents.b = { kind = "command", command = ["stand-in", "b"] }
`

func (s *sequence) writeSettings() {
	now := s.settings
	checks := strings.Join(now.checks, `", "`)
	s.Write("../home/.config/twofold/config.toml", fmt.Sprintf(configFile, checks, now.worker, now.reviewers[0], now.reviewers[1]))
}

func (s *sequence) reconfigure(d dice) {
	now := &s.settings
	model := fmt.Sprint(":model-", s.commands)
	switch pick(d, "swap", "swap", "reviewer", "worker", "checks") {
	case "swap":
		slices.Reverse(now.reviewers[:])
	case "reviewer":
		side := d.IntN(2)
		agent, _, _ := strings.Cut(now.reviewers[side], ":")
		now.reviewers[side] = agent + model
	case "worker":
		now.worker = "b" + model
	case "checks":
		now.checks = []string{now.checks[0], strictCheck}
	}
	s.record("person: reconfigures", "configure %+v", *now)
	s.writeSettings()
}
