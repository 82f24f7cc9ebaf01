// Package run owns a run's state. A Run never changes: After returns the run that follows from what has happened,
// and the Change types of this package are all that can happen. It does no I/O.
package run

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"twofold/internal/config"
	"twofold/internal/fault"
	"twofold/internal/git"
	"twofold/internal/issue"
	"twofold/internal/memory"
	"twofold/internal/protocol"
	"twofold/internal/result"
)

// Run is everything that is known about a run at one moment. What remains to be done follows from it alone.
type Run struct{ s *state }

// state is the content of state.json.
type state struct {
	Version int         `json:"version"`
	ID      string      `json:"id"`
	Kind    result.Kind `json:"kind"`
	Title   string      `json:"title"`
	Task    string      `json:"task"`
	Started time.Time   `json:"started"`
	Updated time.Time   `json:"updated"`
	// Driven is the last save of a process that was working on the run. `decide` saves without working.
	Driven time.Time `json:"driven,omitzero"`

	Step    Step           `json:"step"`
	Outcome result.Outcome `json:"outcome"`
	Reason  string         `json:"reason,omitempty"`
	Error   *fault.Error   `json:"error,omitempty"`
	Notes   []string       `json:"notes,omitempty"`
	// Expiries says what ends each note that does not last.
	Expiries map[string]Expiry `json:"expiries,omitempty"`

	Checkout     string        `json:"checkout"`
	WorktreeRoot string        `json:"worktree_root"`
	CacheDir     string        `json:"cache_dir"`
	Config       config.Config `json:"config"`
	// EnvDigests has a hash of each agent's env, which may choose its model and may not be stored.
	EnvDigests map[string]string `json:"env_digests,omitempty"`
	ConfigFile string            `json:"config_file,omitempty"`
	// Flags win over the config, also when that is read again.
	Flags      Flags          `json:"flags,omitzero"`
	KeepRounds bool           `json:"keep_rounds,omitempty"`
	Memory     []memory.Entry `json:"memory,omitempty"`

	Branch git.Branch `json:"branch"`
	Into   git.Branch `json:"into,omitempty"`
	Base   git.ID     `json:"base"`
	// Worktrees begins with the run's own, whose Head is the run's head.
	Worktrees []Worktree `json:"worktrees"`

	Detection Detection `json:"detection,omitzero"`

	Build  *Build          `json:"build,omitempty"`
	Target *Target         `json:"target,omitempty"`
	Intent protocol.Intent `json:"intent,omitzero"`
	// Recalled is what a review takes over from an earlier one, and Seen what a later one may take from it.
	Recalled Recalled `json:"recalled,omitzero"`
	Seen     Seen     `json:"seen,omitzero"`
	Loop     Loop     `json:"loop"`
	Gate     Gate     `json:"gate"`
	Trial    Trial    `json:"trial,omitzero"`
	Pull     Pull     `json:"pull,omitzero"`
	// Skipped is what was said on the forge by people who are not trusted.
	Skipped  []result.Skipped `json:"skipped,omitempty"`
	Delivery Delivery         `json:"delivery"`

	Issues      []issue.Issue         `json:"issues"`
	Decisions   []protocol.Decision   `json:"decisions,omitempty"`
	Revisions   []protocol.Revision   `json:"revisions,omitempty"`
	Follows     []protocol.EarlierRun `json:"follows,omitempty"`
	Assumptions []protocol.Assumption `json:"assumptions,omitempty"`
	Measured    Measured              `json:"measured,omitzero"`
	Calls       []Call                `json:"calls"`
	QueueKey    string                `json:"queue_key,omitempty"`
	// OpenRequest is the last `twofold revise`, until the run has answered it.
	OpenRequest *Request `json:"open_request,omitempty"`
	// Limits says until when each agent's usage limit lasts.
	Limits map[string]time.Time `json:"limits,omitempty"`
}

// Change is something that has happened to a run.
type Change interface {
	// applyTo may set any field that clone copies. A list below those is replaced, never written to.
	applyTo(*state) error
}

// After returns the run once the changes have happened, all of them or none.
func (r Run) After(changes ...Change) (Run, error) {
	next := r.s.clone()
	for _, change := range changes {
		if err := change.applyTo(next); err != nil {
			return r, err
		}
	}
	return Run{next}, nil
}

func (s *state) clone() *state {
	next := *s
	next.Notes = slices.Clone(s.Notes)
	next.Expiries = maps.Clone(s.Expiries)
	next.Worktrees = slices.Clone(s.Worktrees)
	next.Build = s.Build.clone()
	next.Loop = s.Loop.clone()
	next.Gate = s.Gate.clone()
	next.Delivery = s.Delivery.clone()
	next.Issues = slices.Clone(s.Issues)
	next.Decisions = slices.Clone(s.Decisions)
	next.Calls = slices.Clone(s.Calls)
	next.Limits = maps.Clone(s.Limits)
	return &next
}

func copyOf[T Conflict | Landing | Fix](original *T) *T {
	if original == nil {
		return nil
	}
	return new(*original)
}

func union(a, b []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}

// ID names the run.
func (r Run) ID() string { return r.s.ID }

// Title is the task's first line, or what a review looks at.
func (r Run) Title() string { return r.s.Title }

// Task is what the user asked for. A review has none.
func (r Run) Task() string { return r.s.Task }

// Started is when the run began.
func (r Run) Started() time.Time { return r.s.Started }

// Updated is when the run was last saved.
func (r Run) Updated() time.Time { return r.s.Updated }

// Driven is the last time that a process is known to have worked on the run.
func (r Run) Driven() time.Time { return cmp.Or(r.s.Driven, r.s.Updated) }

// Outcome is how the run last stopped, or that it is running.
func (r Run) Outcome() result.Outcome { return r.s.Outcome }

// Checkout is the user's directory.
func (r Run) Checkout() string { return r.s.Checkout }

// WorktreeRoot holds the run's worktrees.
func (r Run) WorktreeRoot() string { return r.s.WorktreeRoot }

// CacheDir holds the agents' build caches.
func (r Run) CacheDir() string { return r.s.CacheDir }

// ScratchDir holds private files, outside the repository, that last no longer than one process's hold on the run.
func (r Run) ScratchDir() string { return filepath.Join(r.s.WorktreeRoot, r.s.ID+".scratch") }

// Config is the run's settings. Its agents have no Env, which may hold keys.
func (r Run) Config() config.Config {
	settings := r.s.Config
	settings.Agents = maps.Clone(settings.Agents)
	return settings
}

// ConfigFile is the file that --config named.
func (r Run) ConfigFile() string { return r.s.ConfigFile }

// FocusAsked is what --focus named, if it was given.
func (r Run) FocusAsked() []protocol.Focus { return slices.Clone(r.s.Flags.Focus) }

// KeepsRounds says that the round files are to outlast the run.
func (r Run) KeepsRounds() bool { return r.s.KeepRounds }

// Memory is what earlier runs taught, as chosen when this one began.
func (r Run) Memory() []memory.Entry { return slices.Clone(r.s.Memory) }

// Branch is the run's own.
func (r Run) Branch() git.Branch { return r.s.Branch }

func (s *state) ownBranch() git.Branch { return cmp.Or(Run{s}.Build().BranchName, BranchOf(s.ID)) }

// BranchOf names the branch of the run with this id, unless the user has.
func BranchOf(id string) git.Branch { return git.Branch("twofold/" + id) }

// Into is the branch that a task merges into, or that was checked out when a review began.
func (r Run) Into() git.Branch { return r.s.Into }

// Base is the commit that the change is compared with.
func (r Run) Base() git.ID { return r.s.Base }

// Head is the last commit of the run's branch.
func (r Run) Head() git.ID { return r.s.head() }

func (s *state) head() git.ID { return s.Worktrees[0].Head }
