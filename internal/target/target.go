// Package target resolves what `twofold review` was asked to look at into commits. It changes nothing of the user's.
package target

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"twofold/internal/change"
	"twofold/internal/fault"
	"twofold/internal/git"
	"twofold/internal/protocol"
	"twofold/internal/run"
	"twofold/internal/text"
)

// Selection is what the user asked to have reviewed.
type Selection struct {
	// Paths are absolute.
	Paths       []string
	Base        string
	Uncommitted bool
	Commit      string
	Type        protocol.TargetType
	NoFix       bool
	FailOn      protocol.Severity
}

// Resolved is a selection as commits.
type Resolved struct {
	run.ReviewOrder
	Files []string
	// Warnings say what the user may expect to be reviewed or trusted, and is not.
	Warnings []string
}

// Resolve finds and snapshots the target, and refuses one with nothing to read.
func Resolve(ctx context.Context, repo git.Repo, selection Selection) (Resolved, error) {
	r := &resolver{repo: repo, asked: selection}
	r.NoFix = selection.NoFix
	r.FailOn = selection.FailOn
	r.Whole = len(selection.Paths) > 0 && selection.Base == "" && selection.Commit == "" && !selection.Uncommitted
	for _, step := range []func(context.Context) error{r.locate, r.snapshot, r.trust, r.span, r.load} {
		if err := step(ctx); err != nil {
			return Resolved{}, err
		}
	}
	return r.Resolved, nil
}

type resolver struct {
	Resolved
	repo  git.Repo
	asked Selection
	// head is the checked-out commit, or "" before the first.
	head git.ID
}

func (r *resolver) locate(ctx context.Context) (err error) {
	r.Paths, err = repositoryPaths(r.repo, r.asked.Paths, r.Whole)
	if err != nil {
		return err
	}
	r.Into, err = r.repo.CurrentBranch(ctx)
	if err != nil {
		return err
	}
	r.head, err = r.repo.Head(ctx)
	return err
}

func (r *resolver) snapshot(ctx context.Context) error {
	if r.asked.Commit != "" {
		return r.ofCommit(ctx)
	}
	if err := r.findBase(ctx); err != nil {
		return err
	}
	return r.ofCheckout(ctx)
}

func (r *resolver) ofCommit(ctx context.Context) (err error) {
	r.Snapshot, err = commitNamed(ctx, r.repo, r.asked.Commit)
	if err != nil {
		return err
	}
	r.Title = "commit " + r.Snapshot.Short()
	r.NoFix = r.NoFix || r.Snapshot != r.head
	r.Base, err = r.repo.FirstParent(ctx, r.Snapshot)
	if err != nil || r.Base == "" {
		return err
	}
	parent, err := r.repo.Resolve(ctx, string(r.Base))
	if err != nil || parent != "" {
		return err
	}
	return fault.New(fault.Usage, "this shallow clone lacks the parent of "+r.asked.Commit, "fetch it with `git fetch --deepen=1`")
}

func (r *resolver) findBase(ctx context.Context) error {
	if r.asked.Base == "" && (r.head == "" || r.asked.Uncommitted || r.Whole) {
		r.Title = "the uncommitted work"
		r.Base = r.head
		return nil
	}
	fork, ref, err := forkPoint(ctx, r.repo, r.asked.Base, r.head)
	r.Title = "the change since " + ref
	r.Base = fork
	return err
}

// trust says where a review that runs nothing takes its settings from.
func (r *resolver) trust(ctx context.Context) (err error) {
	if !r.NoFix || r.asked.Base != "" || r.Base == "" {
		return nil
	}
	r.Trusted, err = lastTrusted(ctx, r.repo, r.Base)
	if r.Trusted == "" {
		r.warn("There is no origin/HEAD, main or master, so the config and conventions come from " + r.Base.Short() + ", whoever wrote that.")
	}
	return err
}

func (r *resolver) warn(line string) { r.Warnings = append(r.Warnings, line) }

// span says what the snapshot is compared with.
func (r *resolver) span(ctx context.Context) (err error) {
	r.From = r.Base
	if r.Base == "" || r.Whole {
		r.From, err = r.repo.EmptyTree(ctx)
		r.Base = cmp.Or(r.Base, r.From)
	}
	switch {
	case r.Whole:
		r.Title = text.List(r.Paths)
	case len(r.Paths) > 0:
		r.Title += ", in " + text.List(r.Paths)
	}
	return err
}

func (r *resolver) load(ctx context.Context) error {
	loaded, err := change.Load(ctx, r.repo.Dir, change.Span{From: r.From, To: r.Snapshot, Paths: r.Paths, Base: r.Base})
	switch {
	case err != nil:
		return err
	case len(loaded.Files) == 0:
		lines := slices.Concat([]string{"there is nothing to review: " + r.Title + " is empty"}, r.Warnings)
		return fault.New(fault.Usage, strings.Join(lines, "\n"), "name a PATH, or choose what to compare with --base REF or --commit REV")
	case len(loaded.Sections) == 0:
		leftOut := slices.Sorted(maps.Keys(loaded.LeftOut))
		return fault.New(fault.Usage, "there is nothing that a reviewer can read, only binary, lock or generated files: "+text.List(leftOut), "name another target")
	}
	r.Files = loaded.Files
	r.Type = cmp.Or(r.asked.Type, change.TypeOf(loaded.Shown()))
	r.TypeGiven = r.asked.Type != ""
	return nil
}
