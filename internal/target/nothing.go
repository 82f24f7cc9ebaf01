package target

import (
	"slices"
	"strings"

	"twofold/internal/change"
	"twofold/internal/fault"
	"twofold/internal/git"
	"twofold/internal/text"
)

// Nothing refuses a target that is empty, or of which a reviewer can read no file.
type Nothing struct {
	Title string
	Base  git.ID
	// LeftOut maps each file that reviewers would not be shown to the reason.
	LeftOut map[string]string

	refusal *fault.Error
}

func (n *Nothing) Error() string { return n.refusal.Error() }

func (n *Nothing) Unwrap() error { return n.refusal }

func (r *resolver) nothingIn(loaded change.Change) *Nothing {
	nothing := &Nothing{Title: r.Title, Base: r.Base, LeftOut: map[string]string{}}
	for file, reason := range loaded.LeftOut {
		nothing.LeftOut[file] = string(reason)
	}
	if len(loaded.LeftOut) > 0 {
		nothing.refusal = fault.New(fault.Usage, "there is nothing that a reviewer can read, only "+text.List(loaded.Reasons()),
			"name another target; a data, generated or excluded file is reviewed if you name it as a PATH")
		return nothing
	}
	lines := slices.Concat([]string{"there is nothing to review: " + r.Title + " is empty"}, r.Warnings)
	nothing.refusal = fault.New(fault.Usage, strings.Join(lines, "\n"), "name a PATH or a --commit REV; to compare with another branch, name one with --base REF")
	return nothing
}
