package run

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"time"

	"twofold/internal/config"
	"twofold/internal/memory"
	"twofold/internal/protocol"
	"twofold/internal/result"
)

// Started makes an order into a run. It follows Configured and FlagsGiven.
type Started struct {
	ID                               string
	At                               time.Time
	Checkout, WorktreeRoot, CacheDir string
	Memory                           []memory.Entry
}

func (c Started) applyTo(s *state) error {
	s.Version = Version
	s.ID = c.ID
	s.Started = c.At
	s.Outcome = result.Running
	s.Checkout = c.Checkout
	s.WorktreeRoot = c.WorktreeRoot
	s.CacheDir = c.CacheDir
	s.Memory = c.Memory
	s.Branch = s.ownBranch()
	s.Worktrees[0].Name = c.ID
	s.Loop.Limit = s.Config.Rounds
	s.Gate.Retries = s.Config.QARetries
	return nil
}

// Configured gives the run its settings, or new ones. Whatever was checked or set up under the old ones is due again.
type Configured struct {
	Config config.Config
	File   string
}

func (c Configured) applyTo(s *state) error {
	s.Config = c.Config
	s.Config.Agents = maps.Clone(c.Config.Agents)
	s.EnvDigests = map[string]string{}
	for name, agent := range s.Config.Agents {
		if len(agent.Env) > 0 {
			s.EnvDigests[name] = fmt.Sprintf("%.4x", sha256.Sum256(fmt.Append(nil, agent.Env))) // Too short to tell a key by.
		}
		agent.Env = nil
		s.Config.Agents[name] = agent
	}
	s.ConfigFile = c.File
	s.obeyFlags()
	s.expire(WhenReconfigured)
	s.Limits = nil // The agents may have another account by now.
	for i := range s.Worktrees {
		s.Worktrees[i].SetUpAt = ""
	}
	s.Detection = Detection{Manifests: s.Detection.Manifests}
	s.Gate.LockedAt = "" // Another relock may write other lock files.
	s.forgetBaseline()
	return s.checkAgain()
}

// checkAgain takes back a pass that was earned under other checks, unless its delivery has begun.
func (s *state) checkAgain() error {
	s.forgetChecks()
	if s.mayBeJudgedAgain() {
		return s.moveTo(StepJudge)
	}
	return nil
}

func (s *state) mayBeJudgedAgain() bool {
	notBegun := s.Delivery == Delivery{NoMerge: s.Delivery.NoMerge}
	return s.Step == StepDeliver && s.subject() == Task && notBegun
}

// Flags are the settings that a command line gave. Zero means that none did.
type Flags struct {
	Rounds int     `json:"rounds,omitempty"`
	Jobs   int     `json:"jobs,omitempty"`
	Budget float64 `json:"budget,omitempty"`
	// MaxCalls bounds the calls of the whole run.
	MaxCalls int `json:"max_calls,omitempty"`
	// Quick is a pointer, since --quick=false wins over a file too.
	Quick  *bool            `json:"quick,omitempty"`
	Focus  []protocol.Focus `json:"focus,omitempty"`
	Checks []string         `json:"checks,omitempty"`
	// IgnoreRed lets a check that is red on the base gate nothing.
	IgnoreRed    bool   `json:"ignore_red,omitempty"`
	CommitPrefix string `json:"commit_prefix,omitempty"`
}

// FlagsGiven lays a command line over the settings. Its Rounds count from the rounds that are done.
type FlagsGiven struct {
	Flags
	KeepRounds bool
}

func (c FlagsGiven) applyTo(s *state) error {
	s.Flags.Rounds = cmp.Or(c.Rounds, s.Flags.Rounds)
	s.Flags.Jobs = cmp.Or(c.Jobs, s.Flags.Jobs)
	s.Flags.Budget = cmp.Or(c.Budget, s.Flags.Budget)
	s.Flags.CommitPrefix = cmp.Or(c.CommitPrefix, s.Flags.CommitPrefix)
	s.Flags.MaxCalls = cmp.Or(c.MaxCalls, s.Flags.MaxCalls)
	s.Flags.Quick = cmp.Or(c.Quick, s.Flags.Quick)
	if c.Focus != nil {
		s.Flags.Focus = c.Focus
	}
	s.KeepRounds = s.KeepRounds || c.KeepRounds
	s.obeyFlags()
	if c.Rounds > 0 {
		loop := s.activeLoop()
		if !(Run{s}).Build().ReviewPlan {
			loop = &s.Loop // A plan that waits for approval has had its rounds.
		}
		loop.Limit = loop.Rounds + c.Rounds
	}
	if err := s.ignoreRed(s.Flags.IgnoreRed || c.IgnoreRed); err != nil {
		return err
	}
	if c.Checks == nil || slices.Equal(c.Checks, s.Flags.Checks) {
		return nil
	}
	s.Flags.Checks = c.Checks
	return s.checkAgain()
}

func (s *state) obeyFlags() {
	s.Config.Rounds = cmp.Or(s.Flags.Rounds, s.Config.Rounds)
	s.Config.Jobs = cmp.Or(s.Flags.Jobs, s.Config.Jobs)
	s.Config.Budget = cmp.Or(s.Flags.Budget, s.Config.Budget)
	s.Config.CommitPrefix = cmp.Or(s.Flags.CommitPrefix, s.Config.CommitPrefix)
	if s.Flags.Focus != nil {
		s.Config.Focus = s.Flags.Focus
		s.Config.Quick = false
	}
	if s.Flags.Quick != nil {
		s.Config.Quick = *s.Flags.Quick
	}
}

// Relocated says that another checkout goes on with the run, whose own has been moved or removed.
type Relocated struct{ Checkout string }

func (c Relocated) applyTo(s *state) error {
	s.Checkout = c.Checkout
	return nil
}

// Regranted gives a stopped run back what it had used up, so that what a person has asked for can be made and reviewed.
type Regranted struct{}

func (Regranted) applyTo(s *state) error {
	loop := s.activeLoop()
	switch s.Outcome {
	case result.MaxRounds:
		loop.grant(s.Config.Rounds)
	case result.QAFailed:
		s.Gate.Retries = s.Config.QARetries
		loop.grant(min(s.Config.Rounds, s.Config.QARetries))
	case result.NeedsDecision, result.NoSkill:
		loop.grant(1)
	default:
		return nil
	}
	if len(Red(s.Gate.Checks)) > 0 {
		s.Gate.CheckedAt = "" // The cause may have been outside the tree.
	}
	return nil
}

// Resumed says that a process drives the run again.
type Resumed struct{}

func (Resumed) applyTo(s *state) error {
	s.doubtRedBaseline()
	s.conclude(result.Running, "", nil)
	s.expire(WhenResumed)
	return nil
}

// Saved stamps the run as it is written.
type Saved struct{ At time.Time }

func (c Saved) applyTo(s *state) error {
	if s.Outcome == result.Running {
		s.Driven = c.At
	} else if s.Driven.IsZero() {
		s.Driven = s.Updated
	}
	s.Updated = c.At
	return nil
}
