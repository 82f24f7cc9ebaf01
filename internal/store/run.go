package store

import (
	"cmp"
	"os"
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

// Version is the format of state.json. Whatever was released must stay readable: add fields, or migrate in Load.
const Version = 1

// Step is the part of a run that comes next.
type Step string

// The steps in order. A review starts at StepJudge.
const (
	StepPlan    Step = "plan"
	StepCode    Step = "code"
	StepJudge   Step = "judge"
	StepDeliver Step = "deliver"
	StepCleanUp Step = "clean-up"
	StepDone    Step = "done"
)

// Run is everything that is known about a run. What remains to be done follows from it alone.
type Run struct {
	Version int         `json:"version"`
	ID      string      `json:"id"`
	Kind    result.Kind `json:"kind"`
	Title   string      `json:"title"`
	Task    string      `json:"task"`
	Started time.Time   `json:"started"`
	Updated time.Time   `json:"updated"`

	Step    Step           `json:"step"`
	Outcome result.Outcome `json:"outcome"`
	Reason  string         `json:"reason,omitempty"`
	Error   *fault.Error   `json:"error,omitempty"`
	Notes   []string       `json:"notes,omitempty"`

	Checkout string `json:"checkout"`
	// WorktreeRoot holds the run's worktrees, and CacheDir its agents' build caches.
	WorktreeRoot string        `json:"worktree_root"`
	CacheDir     string        `json:"cache_dir"`
	Config       config.Config `json:"config"`
	// ConfigFile is the file that --config named.
	ConfigFile string `json:"config_file,omitempty"`
	// Flags win over the config, also when that is read again.
	Flags      Flags `json:"flags,omitzero"`
	KeepRounds bool  `json:"keep_rounds,omitempty"`
	// Memory is what earlier runs taught, as chosen when this one began.
	Memory []memory.Entry `json:"memory,omitempty"`

	Branch git.Branch `json:"branch"`
	// Into is the branch that a task merges into, or that was checked out when a review began.
	Into git.Branch `json:"into,omitempty"`
	Base git.ID     `json:"base"`
	// Worktrees begins with the run's own, whose Head is the run's head.
	Worktrees []*Worktree `json:"worktrees"`

	Build    *Build   `json:"build,omitempty"`
	Target   *Target  `json:"target,omitempty"`
	Loop     Loop     `json:"loop"`
	Gate     Gate     `json:"gate"`
	Delivery Delivery `json:"delivery"`

	Issues []issue.Issue `json:"issues"`
	Calls  []*Call       `json:"calls"`
	// Limits says until when each agent's usage limit lasts.
	Limits map[string]time.Time `json:"limits,omitempty"`
}

// Flags are the settings that a command line gave. Zero means that none did.
type Flags struct {
	Rounds int     `json:"rounds,omitempty"`
	Jobs   int     `json:"jobs,omitempty"`
	Budget float64 `json:"budget,omitempty"`
}

// Head is the last commit of the run's branch.
func (r *Run) Head() git.ID { return r.Worktrees[0].Head }

// ScratchDir holds private files, outside the repository, that last no longer than one process's hold on the run.
func (r *Run) ScratchDir() string { return filepath.Join(r.WorktreeRoot, r.ID+".scratch") }

// HasWorktree says whether one of the run's worktrees is at this path.
func (r *Run) HasWorktree(path string) bool {
	return slices.ContainsFunc(r.Worktrees, func(w *Worktree) bool { return filepath.Join(r.WorktreeRoot, w.Name) == path })
}

// Homeless says that the run's checkout has been moved or removed. Any checkout of the repository may then go on with it.
func (r *Run) Homeless() bool {
	_, err := os.Stat(filepath.Join(r.Checkout, ".git"))
	return err != nil
}

// Passed says that the change has been through the review loop clean.
func (r *Run) Passed() bool {
	return r.Step == StepDeliver || r.Step == StepCleanUp || r.Step == StepDone
}

// NoFix says that the run only reads: nothing of the reviewed code may be executed.
func (r *Run) NoFix() bool { return r.Target != nil && r.Target.NoFix }

// Trusted is the commit that holds a --no-fix review's config and conventions.
func (r *Run) Trusted() git.ID { return cmp.Or(r.Target.Trusted, r.Base) }

// ActiveLoop is the plan's review loop while that is under way, and otherwise the change's.
func (r *Run) ActiveLoop() *Loop {
	if r.Step == StepPlan && r.Build.PlanLoop != nil {
		return r.Build.PlanLoop
	}
	return &r.Loop
}

// Spent is the usage of all calls so far.
func (r *Run) Spent() (total protocol.Usage) {
	for _, call := range r.Calls {
		total = total.Plus(call.Usage)
	}
	return total
}

// Call is the record of one agent call.
type Call struct {
	result.Call
	// Answered says that the answer is on disk and its usage is counted.
	Answered bool `json:"answered,omitempty"`
}

// Chore is what Twofold itself is doing in a worktree. If it dies meanwhile, what it finds there is nobody's work.
type Chore string

// The chores.
const (
	ChoreCommands Chore = "commands"
	ChoreGit      Chore = "git"
)

// Worktree is one of the run's worktrees.
type Worktree struct {
	// Name is the directory's name under Run.WorktreeRoot.
	Name string `json:"name"`
	Head git.ID `json:"head"`
	Made bool   `json:"made,omitempty"`
	// Losses counts how often it was deleted by hand, and with it any uncommitted edits.
	Losses int   `json:"losses,omitempty"`
	Chore  Chore `json:"chore,omitempty"`
	// SetUpAt is the commit for which copy and setup last ran.
	SetUpAt git.ID `json:"set_up_at,omitempty"`
	// Foreign lists what copy and setup wrote, which is never committed.
	Foreign []string `json:"foreign,omitempty"`
	// Installed also has what git ignores of that, a directory as one entry. It stays for the checks.
	Installed []string `json:"installed,omitempty"`
	// InstalledAt is when Installed was last whole. It is zero while that is being made again.
	InstalledAt time.Time `json:"installed_at,omitzero"`
}

// Target is what a review run looks at.
type Target struct {
	// Snapshot is the commit that holds the user's work as the run found it.
	Snapshot git.ID `json:"snapshot"`
	// Ignored lists the named files that git ignores or is told to overlook.
	Ignored []string          `json:"ignored,omitempty"`
	NoFix   bool              `json:"no_fix,omitempty"`
	FailOn  protocol.Severity `json:"fail_on,omitempty"`
	// Trusted is where a --no-fix review reads the config and conventions, if not in its base.
	Trusted git.ID `json:"trusted,omitempty"`
}

// Delivery is the progress of a merge or a hand-back.
type Delivery struct {
	NoMerge bool `json:"no_merge,omitempty"`
	// ForcedPast is the outcome that `merge --force` overrode.
	ForcedPast result.Outcome `json:"forced_past,omitempty"`
	// Incoming is a moved base that is being merged into the run's worktree.
	Incoming git.ID    `json:"incoming,omitempty"`
	Conflict *Conflict `json:"conflict,omitempty"`
	// Landing is set while the user's branch or files are being changed.
	Landing *Landing `json:"landing,omitempty"`
	Done    bool     `json:"done,omitempty"`
}

// Landing is a change to the user's side, recorded before it is made.
type Landing struct {
	From  git.ID    `json:"from"`
	To    git.ID    `json:"to"`
	Began time.Time `json:"began"`
}

// Conflict is a merge that waits in a worktree for a fixer.
type Conflict struct {
	// Key names the fixer's call, together with Attempt.
	Key     string   `json:"key"`
	Attempt int      `json:"attempt,omitempty"`
	Files   []string `json:"files"`
	// Marked lists those of Files in which git wrote conflict markers.
	Marked []string `json:"marked,omitempty"`
}
