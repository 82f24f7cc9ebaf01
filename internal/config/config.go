// Package config reads and checks Twofold's settings.
package config

import (
	"time"

	"twofold/internal/protocol"
)

// Config is the settings of one run. It is stored with the run as JSON.
type Config struct {
	// Checks, Setup and Relock are nil when they are to be detected, and empty for none.
	Checks       []string         `toml:"checks" json:"checks"`
	Setup        []string         `toml:"setup" json:"setup"`
	Relock       []string         `toml:"relock" json:"relock"`
	Exclude      []string         `toml:"exclude" json:"exclude,omitempty"`
	CommitPrefix string           `toml:"commit_prefix" json:"commit_prefix,omitempty"`
	Copy         []string         `toml:"copy" json:"copy"`
	Focus        []protocol.Focus `toml:"focus" json:"focus"`
	Quick        bool             `toml:"quick" json:"quick,omitempty"`
	// AskFrom and Deliver are empty in the first release's runs, which stands for their defaults.
	AskFrom       protocol.Severity `toml:"ask_from" json:"ask_from,omitempty"`
	Deliver       Delivery          `toml:"deliver" json:"deliver,omitempty"`
	Forge         Forge             `toml:"forge" json:"forge,omitzero"`
	Notify        string            `toml:"notify" json:"notify"`
	Budget        float64           `toml:"budget" json:"budget"` // USD; 0 is no limit
	Rounds        int               `toml:"rounds" json:"rounds"`
	QARetries     int               `toml:"qa_retries" json:"qa_retries"`
	Jobs          int               `toml:"jobs" json:"jobs"`
	FixMinor      bool              `toml:"fix_minor" json:"fix_minor"`
	Prove         bool              `toml:"prove" json:"prove"`
	BuiltinSkills bool              `toml:"builtin_skills" json:"builtin_skills"`
	Sandbox       bool              `toml:"sandbox" json:"sandbox"`
	CallTimeout   Duration          `toml:"call_timeout" json:"call_timeout"`
	CheckTimeout  Duration          `toml:"check_timeout" json:"check_timeout"`
	SerialChecks  bool              `toml:"serial_checks" json:"serial_checks,omitempty"`
	Roles         Roles             `toml:"roles" json:"roles"`
	// Signoff is nil when it follows git's format.signOff.
	Signoff *bool `toml:"signoff" json:"signoff,omitempty"`
	// Skills names the skill that guides the fixes of each type of review.
	Skills map[protocol.TargetType]string `toml:"skills" json:"skills,omitempty"`
	// Agents always holds "claude" and "codex".
	Agents map[string]Agent `toml:"agents" json:"agents"`
}

// Team is the first side's reviewers, or nil where they follow from what is reviewed.
func (c Config) Team() []protocol.Focus {
	if c.Quick {
		return []protocol.Focus{protocol.FocusAll}
	}
	return c.Focus
}

// Roles says who does what. Reviewers has two seats: the first side and the second.
type Roles struct {
	Planner   Seat   `toml:"planner" json:"planner"`
	Coder     Seat   `toml:"coder" json:"coder"`
	QA        Seat   `toml:"qa" json:"qa"`
	Fixer     Seat   `toml:"fixer" json:"fixer"`
	Reviewers []Seat `toml:"reviewers" json:"reviewers"`
}

// AgentKind names the adapter that drives an agent.
type AgentKind string

// The adapters.
const (
	KindClaude  AgentKind = "claude"
	KindCodex   AgentKind = "codex"
	KindCommand AgentKind = "command"
)

// Agent says how to start one agent.
type Agent struct {
	Kind AgentKind `toml:"kind" json:"kind"`
	// Command is never empty: for the CLIs it defaults to their usual name.
	Command []string `toml:"command" json:"command"`
	Args    []string `toml:"args" json:"args,omitempty"`
	// Env may hold keys, so it is never stored with a run.
	Env    map[string]string `toml:"env" json:"-"`
	Effort string            `toml:"effort" json:"effort,omitempty"`
	// SubAgents gives a Codex reviewer the team's areas as roles. Nil means true.
	SubAgents *bool `toml:"sub_agents" json:"sub_agents,omitempty"`
}

// Duration is a time.Duration that is written as "30m".
type Duration struct{ time.Duration }

// MarshalText implements encoding.TextMarshaler.
func (d Duration) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (d *Duration) UnmarshalText(raw []byte) (err error) {
	d.Duration, err = time.ParseDuration(string(raw))
	return err
}
