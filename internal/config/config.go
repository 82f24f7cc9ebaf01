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
	// RetryFor is nil in the first release's runs, which stands for its default.
	RetryFor *Duration `toml:"retry_for" json:"retry_for,omitempty"`
	// Network lists the hosts that a sandboxed coder may reach.
	Network []Host `toml:"network" json:"network,omitempty"`
	// Signoff is nil when it follows git's format.signOff.
	Signoff *bool `toml:"signoff" json:"signoff,omitempty"`
	// Skills names the skill that guides the fixes of each type of review.
	Skills map[protocol.TargetType]string `toml:"skills" json:"skills,omitempty"`
	// Agents holds each of CLIKinds under its own name. The first release's runs lack "gemini".
	Agents map[string]Agent `toml:"agents" json:"agents"`
}

// Team is the first side's reviewers, or nil where they follow from what is reviewed.
func (c Config) Team() []protocol.Focus {
	if c.Quick {
		return []protocol.Focus{protocol.FocusAll}
	}
	return c.Focus
}

const defaultRetryFor = 15 * time.Minute

// Patience is how long a call goes on trying while its provider does not answer.
func (c Config) Patience() time.Duration {
	if c.RetryFor == nil {
		return defaultRetryFor
	}
	return c.RetryFor.Duration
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
