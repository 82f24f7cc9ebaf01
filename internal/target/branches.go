package target

import (
	"context"
	"slices"

	"twofold/internal/git"
)

// usualNames are tried in this order where no remote says which is its default branch.
var usualNames = []git.Branch{"main", "master", "trunk", "develop"}

// branches are the repository's refs, as seen from the branch that is checked out.
type branches struct {
	all []git.Ref
	// current is empty on a detached HEAD.
	current git.Ref
}

func (b branches) named(name string) (git.Ref, bool) {
	at := slices.IndexFunc(b.all, func(ref git.Ref) bool { return ref.Name == name })
	if at < 0 {
		return git.Ref{}, false
	}
	return b.all[at], true
}

// first finds the first of the names that a remote has. The remote "" has the local branches.
func (b branches) first(remote string, names ...git.Branch) (git.Ref, bool) {
	for _, name := range names {
		at := slices.IndexFunc(b.all, func(ref git.Ref) bool { return ref.Remote == remote && ref.Branch == name })
		if at >= 0 {
			return b.all[at], true
		}
	}
	return git.Ref{}, false
}

// nameOf sees through a remote's HEAD.
func (b branches) nameOf(ref git.Ref) git.Branch {
	if target, isSymbolic := b.named(ref.Target); isSymbolic {
		return target.Branch
	}
	return ref.Branch
}

// ownRemotes are the project's own: origin, upstream, and the one that the local default branch tracks.
// Any other may be a contributor's fork.
func (b branches) ownRemotes() []string {
	own := []string{"origin", "upstream"}
	local, _ := b.first("", usualNames...)
	tracked, tracks := b.named(local.Tracks)
	if tracks && tracked.Remote != "" && !slices.Contains(own, tracked.Remote) {
		own = append(own, tracked.Remote)
	}
	return own
}

// defaults lists the default branch's refs: on the project's own remotes, then here.
func (b branches) defaults() (refs []git.Ref) {
	var names []git.Branch
	for _, remote := range b.ownRemotes() {
		ref, found := b.first(remote, slices.Concat([]git.Branch{"HEAD"}, names, usualNames)...)
		if found {
			refs = append(refs, ref)
			names = append(names, b.nameOf(ref))
		}
	}
	if len(names) == 0 {
		local, _ := b.first("", usualNames...)
		names = append(names, local.Branch)
	}
	for _, ref := range b.all {
		if ref.Remote == "" && slices.Contains(names, ref.Branch) {
			refs = append(refs, ref)
		}
	}
	return refs
}

// possibleParents lists what the current branch tracks, and the default branches of the other remotes.
// Each may also be a copy of the current branch.
func (b branches) possibleParents() (refs []git.Ref) {
	if tracked, tracks := b.named(b.current.Tracks); tracks {
		refs = append(refs, tracked)
	}
	seen := append(b.ownRemotes(), "")
	for _, ref := range b.all {
		if slices.Contains(seen, ref.Remote) {
			continue
		}
		seen = append(seen, ref.Remote)
		if theirs, found := b.first(ref.Remote, slices.Concat([]git.Branch{"HEAD"}, usualNames)...); found {
			refs = append(refs, theirs)
		}
	}
	return refs
}

func (b branches) isCurrent(ref git.Ref) bool { return ref.Name == b.current.Name }

// withoutCurrent leaves the current branch out of refs, unless there is no other.
func (b branches) withoutCurrent(refs []git.Ref) []git.Ref {
	others := slices.DeleteFunc(slices.Clone(refs), b.isCurrent)
	if len(others) == 0 {
		return refs
	}
	return others
}

// DefaultTip is the last commit of the default branch, as the project's remote has it if there is one. It may be empty.
func DefaultTip(ctx context.Context, repo git.Repo) (git.ID, error) {
	all, err := repo.Branches(ctx)
	if defaults := (branches{all: all}).defaults(); len(defaults) > 0 {
		return defaults[0].Tip, err
	}
	return "", err
}
