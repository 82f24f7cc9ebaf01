// Package target resolves what `twofold review` was asked to look at into commits. It changes nothing of the user's.
package target

import (
	"cmp"
	"context"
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
	// Paths are absolute. A document among them may lie outside the repository.
	Paths       []string
	Base        string
	Uncommitted bool
	Commit      string
	// Head takes the place of the checkout. Name, if set, is what to call it.
	Head, Name string
	Type       protocol.TargetType
	NoFix      bool
	FailOn     protocol.Severity
}

// Resolved is a selection as commits.
type Resolved struct {
	run.ReviewOrder
	Place run.Placed
	Files []string
	// Warnings say what the user may expect to be reviewed or trusted, and is not.
	Warnings []string
}

// Located is a selection whose base is known, and so are the settings that apply to it. No file has been read yet.
type Located struct{ resolver }

// Locate finds what the selection is compared with.
func Locate(ctx context.Context, repo git.Repo, selection Selection) (*Located, error) {
	located := &Located{resolver{repo: repo, asked: selection}}
	r := &located.resolver
	r.NoFix = selection.NoFix || selection.Head != ""
	r.OfCommit = selection.Commit != "" || selection.Head != ""
	r.FailOn = selection.FailOn
	r.Whole = len(selection.Paths) > 0 && selection.Base == "" && !r.OfCommit && !selection.Uncommitted
	for _, step := range []func(context.Context) error{r.findPaths, r.readCheckout, r.findBase, r.trust, r.span} {
		if err := step(ctx); err != nil {
			return nil, err
		}
	}
	if r.FailOn != "" && !r.NoFix {
		return nil, fault.New(fault.Usage, "--fail-on is for a review that fixes nothing", "add --no-fix")
	}
	return located, nil
}

// TrustedCommit returns the commit whose settings a review that runs nothing takes. It is empty for any other review.
func (l *Located) TrustedCommit() git.ID {
	if !l.NoFix {
		return ""
	}
	return cmp.Or(l.Trusted, l.Base)
}

// Resolve snapshots the target, and refuses one with too much to read, or nothing. exclude holds gitignore patterns.
func (l *Located) Resolve(ctx context.Context, exclude []string) (_ Resolved, err error) {
	span := change.Span{From: l.From, To: l.Snapshot, Paths: l.Paths, Base: l.Base, Exclude: exclude}
	if l.OfCommit {
		_, err = l.load(ctx, span)
	} else {
		err = l.ofCheckout(ctx, span)
	}
	return l.Resolved, err
}

type resolver struct {
	Resolved
	repo  git.Repo
	asked Selection
	// head is the checked-out commit, or "" before the first.
	head    git.ID
	history history
	// outsideTexts has the content of each of Outside.
	outsideTexts map[string][]byte
}

func (r *resolver) readCheckout(ctx context.Context) (err error) {
	r.Into, err = r.repo.CurrentBranch(ctx)
	if err != nil {
		return err
	}
	r.head, err = r.repo.Head(ctx)
	if err != nil {
		return err
	}
	r.Place = run.Placed{Tip: r.head, Branch: r.Into}
	if r.asked.Head != "" {
		r.Place, err = r.placeOf(ctx, r.asked.Head)
		if err != nil {
			return err
		}
		r.Snapshot = r.Place.Tip
	}
	r.history, err = readHistory(ctx, r.repo, r.Place.Tip, r.Place.Branch)
	r.history.headName = cmp.Or(r.asked.Name, r.asked.Head)
	return err
}

// placeOf finds a revision's commit, and the local branch that it names or whose tip it is, the current one first.
func (r *resolver) placeOf(ctx context.Context, rev string) (place run.Placed, err error) {
	place.Tip, err = commitNamed(ctx, r.repo, rev)
	if err != nil {
		return place, err
	}
	refs, err := r.repo.Branches(ctx)
	refs = slices.DeleteFunc(refs, func(ref git.Ref) bool { return ref.Remote != "" || ref.Tip != place.Tip })
	for _, name := range []git.Branch{git.Branch(strings.TrimPrefix(rev, "refs/heads/")), r.Into} {
		if slices.ContainsFunc(refs, func(ref git.Ref) bool { return ref.Branch == name }) {
			place.Branch = name
			return place, err
		}
	}
	if len(refs) == 1 {
		place.Branch = refs[0].Branch
	}
	return place, err
}

func (r *resolver) findBase(ctx context.Context) (err error) {
	var start fork
	switch {
	case r.asked.Commit != "":
		return r.ofCommit(ctx)
	case r.asked.Base != "":
		start, err = r.history.forkFrom(ctx, r.asked.Base)
	case r.Place.Tip == "" || r.asked.Uncommitted || r.Whole:
		start = fork{commit: r.head}
	default:
		start, err = r.history.ownFork(ctx)
	}
	r.Base = start.commit
	r.Title = "the uncommitted work"
	if start.from != "" {
		r.Title = "the change since " + start.from
	}
	if r.asked.Head != "" {
		r.Title = cmp.Or(r.asked.Name, r.asked.Head+" since "+cmp.Or(start.from, start.commit.Short()))
	}
	return err
}

func (r *resolver) ofCommit(ctx context.Context) (err error) {
	r.Snapshot, err = commitNamed(ctx, r.repo, r.asked.Commit)
	if err != nil {
		return err
	}
	r.Title = "commit " + r.Snapshot.Short()
	if r.Snapshot != r.head {
		r.NoFix = true
		r.Place = run.Placed{Tip: r.Snapshot}
	}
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

// trust says where a review that runs nothing takes its settings from.
func (r *resolver) trust(ctx context.Context) (err error) {
	if !r.NoFix || r.asked.Base != "" || r.Base == "" {
		return nil
	}
	r.Trusted, err = r.history.lastTrusted(ctx, r.Base)
	if err != nil || r.Trusted != "" {
		return err
	}
	const noDefault = "There is no origin/HEAD, main, master, trunk or develop, so "
	if r.asked.Commit != "" || r.asked.Uncommitted || r.Whole {
		r.warn(noDefault + "the config and conventions come from " + r.Base.Short() + ", whoever wrote that.")
		return nil
	}
	// The base is a parent branch that the user has not vouched for.
	r.warn(noDefault + "the repository's config and conventions are not used. Name a branch that you trust with --base.")
	r.Trusted, err = r.repo.EmptyTree(ctx)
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
		r.Title = text.List(r.pathsAsKnown())
	case len(r.Paths) > 0:
		r.Title += ", in " + text.List(r.pathsAsKnown())
	}
	return err
}

// load reads the change, and refuses one that has nothing for a reviewer.
func (r *resolver) load(ctx context.Context, span change.Span) (change.Change, error) {
	loaded, err := change.Load(ctx, r.repo.Dir, span)
	switch {
	case err != nil:
		return loaded, err
	case len(loaded.Files) == 0:
		return loaded, cmp.Or(r.requirePaths(ctx), error(r.nothingIn(loaded)))
	case len(loaded.Sections) == 0:
		return loaded, r.nothingIn(loaded)
	}
	r.Files = loaded.Files
	return loaded, r.chooseKindAndTeam(ctx, span, loaded.Shown())
}

func (r *resolver) chooseKindAndTeam(ctx context.Context, span change.Span, shown []string) error {
	documents, err := span.Documents(ctx, r.repo.Dir, shown)
	contents := change.ContentsOf(shown, r.atRealPlaces(documents))
	r.Type = cmp.Or(r.asked.Type, contents.Type())
	r.TypeGiven = r.asked.Type != ""
	r.Team = contents.Team(r.Type, false)
	return err
}
