package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"twofold/internal/fault"
	"twofold/internal/proc"
	"twofold/internal/safefile"
)

// Hook is an event for which git runs the user's programs.
type Hook string

// The hooks of a commit and of a merge.
const (
	PreCommit        Hook = "pre-commit"
	PreMergeCommit   Hook = "pre-merge-commit"
	PrepareCommitMsg Hook = "prepare-commit-msg"
	CommitMsg        Hook = "commit-msg"
	PostCommit       Hook = "post-commit"
	PostMerge        Hook = "post-merge"
)

var commitHooks = []Hook{PreCommit, PreMergeCommit, PrepareCommitMsg, CommitMsg, PostCommit, PostMerge}

// Hooks runs the hooks of the user's checkout in a worktree, one at a time. Only so is it known which of them refuses a commit.
type Hooks struct {
	in Worktree
	// dir is the checkout's. A relative core.hooksPath would be looked for in the worktree,
	// which lacks ignored hooks and where an agent can edit tracked ones.
	dir      string
	present  []Hook
	patience time.Duration
	env      []string
}

// Hooks finds the user's hooks as they are now. Each will get as long as patience.
func (w Worktree) Hooks(ctx context.Context, patience time.Duration) Hooks {
	hooks := Hooks{in: w, dir: w.checkout.HooksDir(ctx), patience: patience}
	if hooks.dir == "" {
		hooks.dir = os.DevNull
	}
	for _, hook := range append(slices.Clip(commitHooks), PrePush) {
		isExecutable := unix.Access(filepath.Join(hooks.dir, string(hook)), unix.X_OK) == nil
		if isExecutable || slices.Contains(w.checkout.hooksInConfig, hook) {
			hooks.present = append(hooks.present, hook)
		}
	}
	return hooks
}

// Any says whether the user has a hook for commits or merges.
func (h Hooks) Any() bool { return slices.ContainsFunc(commitHooks, h.Has) }

// Has says whether the user has this one.
func (h Hooks) Has(hook Hook) bool { return slices.Contains(h.present, hook) }

// ReadMessages says whether the user has one that may change or refuse a message.
func (h Hooks) ReadMessages() bool { return h.Has(PrepareCommitMsg) || h.Has(CommitMsg) }

// ForCommit returns the hooks with the variables that `git commit` gives them.
func (h Hooks) ForCommit(ctx context.Context) (Hooks, error) {
	author, err := h.in.identity(ctx, "GIT_AUTHOR_IDENT")
	h.env = []string{
		"GIT_EDITOR=:", "GIT_INDEX_FILE=" + filepath.Join(h.in.admin, "index"),
		"GIT_AUTHOR_NAME=" + author.name, "GIT_AUTHOR_EMAIL=" + author.email, "GIT_AUTHOR_DATE=@" + author.date,
	}
	return h, err
}

// Refusal is a hook that has ended with an exit code other than 0.
type Refusal struct {
	Hook   Hook
	Code   int
	Output string
}

func (r *Refusal) Error() string {
	return strings.TrimSpace(fmt.Sprintf("the %s hook refused (exit status %d):\n%s", r.Hook, r.Code, r.Output))
}

// HookIsBroken says that the hook, or a program that it needs, could not be started or was killed. Shells keep these codes for that.
func (r *Refusal) HookIsBroken() bool { return r.Code == 126 || r.Code == 127 || r.Code == 128+9 }

// hookOutputBytes is how much of a hook's output is kept: its end.
const hookOutputBytes = 16 << 10

// Run runs a hook, if the user has it. The error may be a *Refusal.
func (h Hooks) Run(ctx context.Context, hook Hook, args ...string) error {
	if !h.Has(hook) {
		return nil
	}
	return h.await(ctx, hook, h.throughGit(hook, nil, args))
}

func (h Hooks) throughGit(hook Hook, options, args []string) proc.Spec {
	return h.in.process(call{
		args:     slices.Concat([]string{"hook", "run", "--ignore-missing"}, options, []string{string(hook), "--"}, args),
		settings: []string{"core.hooksPath=" + h.dir}, env: h.env, patience: h.patience, seesHooks: true,
	})
}

func (h Hooks) await(ctx context.Context, hook Hook, spec proc.Spec) error {
	output := proc.NewTail(hookOutputBytes)
	spec.Stdout = output
	spec.Stderr = output
	exit, err := proc.Run(ctx, spec)
	switch {
	case errors.Is(err, proc.ErrTimeout):
		return fault.New(fault.Timeout,
			strings.TrimSpace(fmt.Sprintf("the %s hook timed out after %s; it may be waiting for input\n%s", hook, h.patience, output)),
			"mend the hook, then try again")
	case err != nil || exit.Code == 0:
		return err
	}
	return &Refusal{Hook: hook, Code: exit.Code, Output: strings.TrimSpace(output.String())}
}

// Edit shows a message to prepare-commit-msg and commit-msg, and returns it as they leave it. The error may be a *Refusal.
func (h Hooks) Edit(ctx context.Context, message string, isMerge bool) (string, error) {
	file := filepath.Join(h.in.admin, commitMessageFile)
	source := "message"
	if isMerge {
		file = filepath.Join(h.in.admin, mergeMessageFile)
		source = "merge"
	}
	// Some hooks ignore their argument, and always read the one file.
	for _, name := range []string{file, filepath.Join(h.in.admin, commitMessageFile)} {
		if err := os.WriteFile(name, []byte(message), safefile.FileMode); err != nil {
			return "", err
		}
	}
	defer os.Remove(file) // git would offer a leftover MERGE_MSG to the next person who commits here.
	if err := h.Run(ctx, PrepareCommitMsg, file, source); err != nil {
		return "", err
	}
	if err := h.Run(ctx, CommitMsg, file); err != nil {
		return "", err
	}
	edited, err := os.ReadFile(file)
	return string(edited), err
}

const (
	commitMessageFile = "COMMIT_EDITMSG"
	mergeMessageFile  = "MERGE_MSG"
)

// HooksDir is where git looks for the hooks of this checkout. It is "" if the user has turned them off.
func (d Dir) HooksDir(ctx context.Context) string {
	dir, err := d.line(ctx, call{args: []string{"rev-parse", "--path-format=absolute", "--git-path", "hooks"}, seesHooks: true})
	if err != nil {
		return "" // git cannot make a path of an empty core.hooksPath.
	}
	return dir
}
