package run

import (
	"cmp"
	"fmt"
	"time"

	"twofold/internal/fault"
	"twofold/internal/git"
	"twofold/internal/result"
)

// Route is how a change that has passed reaches the user.
type Route int

// The routes.
const (
	ByMerge Route = iota
	ByBranch
	ByHandBack
	ByPull
	// ByComment posts a review of a pull request.
	ByComment
)

// Route says how the run is delivered.
func (r Run) Route() Route {
	switch {
	case r.Subject() == ReadOnlyReview && r.s.Pull.Comments:
		return ByComment
	case r.Subject() != Task:
		return ByHandBack
	case r.s.Pull.exists():
		return ByPull
	case r.s.Delivery.NoMerge:
		return ByBranch
	}
	return ByMerge
}

// Delivery is the progress of a merge or a hand-back.
type Delivery struct {
	NoMerge bool `json:"no_merge,omitempty"`
	// ForcedPast is the outcome that `merge --force` overrode.
	ForcedPast result.Outcome `json:"forced_past,omitempty"`
	// Incoming is being merged into the run's worktree: a moved base or, if IsPushed, what others have pushed to its pull request.
	Incoming git.ID    `json:"incoming,omitempty"`
	IsPushed bool      `json:"incoming_is_pushed,omitempty"`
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

// Delivery returns how far the delivery has come.
func (r Run) Delivery() Delivery { return r.s.Delivery.clone() }

func (d Delivery) clone() Delivery {
	d.Conflict = copyOf(d.Conflict)
	d.Landing = copyOf(d.Landing)
	return d
}

func (s *state) editDelivery(edit func(*Delivery)) error {
	if s.Step != StepDeliver {
		return impossible("deliver a change that has not passed")
	}
	edit(&s.Delivery)
	return nil
}

// MergeAsked is `twofold merge`. With Force, Forced follows once unfinished work has been set aside.
type MergeAsked struct{ Force bool }

func (c MergeAsked) applyTo(s *state) error {
	goOn := "go on with `" + Run{s}.NextCommand() + "`"
	switch {
	case s.subject() == ReadOnlyReview:
		return fault.New(fault.Usage, "run "+s.ID+" only reviewed, so it has nothing to merge", "`twofold list` shows the runs")
	case !s.passed() && !c.Force:
		return fault.New(fault.Usage, fmt.Sprintf("run %s has not passed (%s)", s.ID, s.Outcome), goOn+", or take it as it is with --force")
	case !s.passed() && s.subject() == Task && s.head() == s.Base:
		return fault.New(fault.Usage, "run "+s.ID+" has no commits to merge", goOn)
	}
	s.Delivery.NoMerge = false
	if s.passed() && s.Step != StepDeliver && !s.Delivery.Done {
		s.conclude(result.Running, "", nil) // Only a run that is done can be clean.
		return s.moveTo(StepDeliver)
	}
	return nil
}

// Forced skips to the delivery, past the outcome that the run had stopped with.
type Forced struct{ Past result.Outcome }

func (c Forced) applyTo(s *state) error {
	if s.passed() || c.Past == "" {
		return impossible("be forced now")
	}
	s.Delivery.ForcedPast = c.Past
	return s.moveTo(StepDeliver)
}

// BaseClashed says that a moved base, or what others have pushed, is being merged into the run's worktree, and conflicts.
type BaseClashed struct {
	Incoming git.ID
	IsPushed bool
	Clash    Clash
}

func (c BaseClashed) applyTo(s *state) error {
	s.Loop.FixCalls++
	return s.editDelivery(func(d *Delivery) {
		d.Incoming = c.Incoming
		d.IsPushed = c.IsPushed
		d.Conflict = &Conflict{Key: fmt.Sprintf("merge-conflict-%d", s.Loop.FixCalls), Clash: c.Clash}
	})
}

// ClashForgotten says that this merge has been given up, or concluded by a person.
type ClashForgotten struct{}

func (ClashForgotten) applyTo(s *state) error {
	s.Delivery.Incoming = ""
	s.Delivery.IsPushed = false
	s.Delivery.Conflict = nil
	return nil
}

// BaseMoved says that Head has merged a newer base in. It is checked again, and reviewed again unless NothingNew.
type BaseMoved struct {
	Base, Head git.ID
	// NothingNew says that the merge adds no line and no path to the change.
	NothingNew bool
	// IsTrial says that the merge was clean, and so need not stay.
	IsTrial bool
}

func (c BaseMoved) applyTo(s *state) error {
	err := s.editDelivery(func(d *Delivery) {
		d.Incoming = ""
		d.Conflict = nil
	})
	if err != nil {
		return err
	}
	if c.IsTrial {
		s.Trial = Trial{Commit: c.Head, Own: cmp.Or(Run{s}.Trial().Own, s.head())}
	}
	s.Worktrees[0].Head = c.Head
	s.rebase(c.Base, "")
	if c.NothingNew {
		s.Loop.Reviewed = c.Head
	}
	s.Loop.grant(1)
	if s.Delivery.ForcedPast != "" {
		return nil
	}
	return s.moveTo(StepJudge)
}

// LandingBegan is recorded before the user's branch or files are changed.
type LandingBegan Landing

func (c LandingBegan) applyTo(s *state) error {
	return s.editDelivery(func(d *Delivery) { d.Landing = new(Landing(c)) })
}

// LandingEnded says that the user's side is whole, changed or not.
type LandingEnded struct{}

func (LandingEnded) applyTo(s *state) error {
	return s.editDelivery(func(d *Delivery) { d.Landing = nil })
}

// Delivered says that the user has the change: in their branch, in their files, or waiting on the run's branch or in a pull request.
type Delivered struct{}

func (Delivered) applyTo(s *state) error {
	if !s.isTrueToItsStep() {
		return impossible("deliver a change that has not passed")
	}
	err := s.editDelivery(func(d *Delivery) {
		d.Landing = nil
		d.Done = !d.NoMerge && (Run{s}).Route() != ByPull
	})
	if err != nil {
		return err
	}
	return s.moveTo(StepCleanUp)
}

// CleanedUp says that the run's worktrees are gone.
type CleanedUp struct{}

func (CleanedUp) applyTo(s *state) error { return s.moveTo(StepDone) }
