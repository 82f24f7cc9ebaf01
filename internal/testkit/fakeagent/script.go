package main

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/pelletier/go-toml/v2"

	"twofold/internal/config"
	"twofold/internal/protocol"
)

// script is agent.toml.
type script struct {
	// Sleep and USD are the time and the price of every call.
	Sleep config.Duration `toml:"sleep"`
	USD   float64         `toml:"usd"`
	// Subtasks is the plan. Without any it is one subtask, "one".
	Subtasks []subtask `toml:"subtask"`
	Findings []finding `toml:"finding"`
	Rules    []rule    `toml:"on"`
}

type subtask struct {
	ID    string   `toml:"id"`
	Files []string `toml:"files"` // ID.go unless given
	After []string `toml:"after"`
}

// finding is one finding with all that will be said about it. Only the title is needed.
type finding struct {
	Title    string            `toml:"title"`
	Focus    protocol.Focus    `toml:"focus"`    // who raises it: "all", the second side, unless given
	Rounds   []int             `toml:"rounds"`   // when: [1]
	Type     string            `toml:"type"`     // only in a review of this type
	Count    int               `toml:"count"`    // raise this many, with numbered titles
	Severity protocol.Severity `toml:"severity"` // high
	File     string            `toml:"file"`     // the first file under review
	Line     int               `toml:"line"`
	Kind     protocol.FixKind  `toml:"kind"` // trivial
	// OnlyIfShown raises it only in the part of a large change that has its file.
	OnlyIfShown bool `toml:"only_if_shown"`

	Verdict    protocol.Stance   `toml:"verdict"`     // confirm; also "none", "twice" and "invented"
	Rated      protocol.Severity `toml:"rated"`       // the examiner's severity: the same
	OwnFix     string            `toml:"own_fix"`     // the examiner's fix, in place of agreeing
	SameAs     string            `toml:"same_as"`     // the title of another finding, or an issue's id
	Reply      protocol.Stance   `toml:"reply"`       // maintain; also "none"
	AfterProof protocol.Stance   `toml:"after_proof"` // the verdict on a failing test: confirm
	// Fails lists the rounds in which the reviewers say that its fix does not hold.
	Fails []int `toml:"fails"`
}

// rule changes the calls that it matches. The first that matches applies.
type rule struct {
	Agent   string             `toml:"agent"`
	Role    protocol.Role      `toml:"role"`
	Focus   protocol.Focus     `toml:"focus"`
	Round   int                `toml:"round"`
	Subtask string             `toml:"subtask"`
	Reason  protocol.FixReason `toml:"reason"`
	Task    string             `toml:"task"`
	// Times is how often it applies; 0 is always.
	Times int `toml:"times"`

	Sleep config.Duration   `toml:"sleep"`
	Write map[string]string `toml:"write"` // files, in place of the usual work
	Run   string            `toml:"run"`   // a shell command, in place of the usual work; $FAKE_TASK is the task
	Idle  bool              `toml:"idle"`  // do no work
	Exit  int               `toml:"exit"`  // fail with this code
	Raw   *string           `toml:"raw"`   // print this in place of the answer
	// Status and Issues make the answer of a coder, fixer, prover or QA.
	Status protocol.Status `toml:"status"`
	Issues []string        `toml:"issues"`
	// Summary and Assumptions are a coder's or a fixer's. A planner gives the assumptions too, and Questions.
	Summary     string   `toml:"summary"`
	Assumptions []string `toml:"assumptions"`
	Questions   []string `toml:"questions"`
}

func readScript(dir string) (read script, err error) {
	raw, err := os.ReadFile(filepath.Join(dir, "agent.toml"))
	if errors.Is(err, fs.ErrNotExist) {
		return read, nil
	} else if err != nil {
		return read, err
	}
	return read, toml.NewDecoder(bytes.NewReader(raw)).DisallowUnknownFields().Decode(&read)
}

func (s script) ruleFor(dir, name string, request protocol.CommandRequest) rule {
	for index, one := range s.Rules {
		if one.matches(name, request) && one.claim(filepath.Join(dir, fmt.Sprintf("rule-%d", index))) {
			return one
		}
	}
	return rule{}
}

func (r rule) matches(name string, request protocol.CommandRequest) bool {
	input := request.Input
	return fits(r.Agent, name) && fits(r.Role, request.Role) && fits(r.Focus, input.Focus) && fits(r.Round, input.Round) && fits(r.Task, input.Task) &&
		(r.Subtask == "" || input.Subtask != nil && input.Subtask.ID == r.Subtask) && (r.Reason == "" || slices.Contains(input.Reasons, r.Reason))
}

func fits[T comparable](wanted, given T) bool {
	var unset T
	return wanted == unset || wanted == given
}

// claim takes one of the rule's uses, safely among calls that run at once.
func (r rule) claim(prefix string) bool {
	for use := range r.Times {
		if os.Mkdir(fmt.Sprintf("%s-use-%d", prefix, use), 0o777) == nil {
			return true
		}
	}
	return r.Times == 0
}
