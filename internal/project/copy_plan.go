package project

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
)

// PlanCopy works out how to bring untracked files and folders of the user's checkout into a worktree. It writes nothing.
//
// What the worktree already has is neither replaced nor written through. A link into the checkout becomes a link to
// the same place in the worktree. A link to anywhere else arrives as a copy, so that no agent's edit can reach the
// original, unless it lies in a dependency folder.
func PlanCopy(checkout, worktree string, paths []string) (CopyPlan, error) {
	if len(paths) == 0 {
		return CopyPlan{}, nil
	}
	both, err := findTrees(checkout, worktree)
	if err != nil {
		return CopyPlan{}, err
	}
	planner := newCopyPlanner(both, newPathMover(checkout, both))
	for _, name := range paths {
		if !filepath.IsLocal(name) {
			return CopyPlan{}, copyFault(name, errors.New("it is outside the repository"))
		}
		if err := planner.addPlace(filepath.Clean(name)); err != nil {
			return CopyPlan{}, copyFault(name, err)
		}
	}
	return planner.plan, nil
}

type copyPlanner struct {
	trees
	plan    CopyPlan
	folders writableFolders
	seen    map[string]bool
}

// copiedFolder is a folder that is being walked: where it comes from, and its name in the worktree.
type copiedFolder struct{ source, name string }

func newCopyPlanner(both trees, mover pathMover) *copyPlanner {
	return &copyPlanner{
		trees:   both,
		plan:    CopyPlan{worktree: both.worktree, mover: mover},
		folders: newWritableFolders(both.worktree),
		seen:    map[string]bool{},
	}
}

// addPlace plans the copy of a place in the checkout to the same place in the worktree.
func (p *copyPlanner) addPlace(place string) error {
	return p.addOnce(place, filepath.Join(p.checkout, place), nil)
}

func (p *copyPlanner) addOnce(name, source string, above []copiedFolder) error {
	if p.seen[name] || inGitFolder(name) {
		return nil
	}
	p.seen[name] = true
	return p.add(name, source, above)
}

func (p *copyPlanner) add(name, source string, above []copiedFolder) error {
	info, err := os.Lstat(source)
	switch {
	case isMissing(err):
		// A link's missing target, or a file that went away since it was listed.
		return nil
	case err != nil:
		return err
	case info.IsDir():
		return p.addFolder(name, source, above)
	case !p.isFree(name):
		return nil
	case info.Mode().IsRegular():
		p.plan.entries = append(p.plan.entries, copyEntry{name: name, source: source, mode: info.Mode().Perm()})
	case info.Mode()&os.ModeSymlink != 0:
		return p.addLink(name, source, above)
	}
	// Sockets and pipes are left out.
	return nil
}

func (p *copyPlanner) isFree(name string) bool {
	return p.folders.allow(filepath.Dir(name)) && !isPresent(filepath.Join(p.worktree, name))
}

func (p *copyPlanner) addFolder(name, source string, above []copiedFolder) error {
	isCycle := slices.ContainsFunc(above, func(folder copiedFolder) bool { return folder.source == source })
	if isCycle || !p.folders.allow(name) {
		return nil
	}
	// The copy of an outside folder may come upon either tree.
	if name != "." && (source == p.checkout || source == p.worktree) {
		p.link(name, relativeLink(name, "."))
		return nil
	}
	entries, err := os.ReadDir(source)
	if err != nil {
		return err
	}
	above = append(above, copiedFolder{source: source, name: name})
	for _, entry := range entries {
		if err := p.addOnce(filepath.Join(name, entry.Name()), filepath.Join(source, entry.Name()), above); err != nil {
			return err
		}
	}
	return nil
}

func (p *copyPlanner) addLink(name, link string, above []copiedFolder) error {
	target, err := realPath(link)
	if err != nil {
		return err
	}
	_, inCheckout := p.placeInCheckout(target)
	if inCheckout {
		return p.addLinkIntoCheckout(name, link, target, above)
	}
	if !inDependencyFolder(filepath.Dir(name)) {
		return p.add(name, target, above)
	}
	copied, ok := nameInCopy(target, above)
	if ok {
		p.link(name, relativeLink(name, copied))
		return nil
	}
	text, err := os.Readlink(link)
	if err != nil {
		return err
	}
	// Only an absolute link that keeps out of the checkout means the same from the worktree.
	if !filepath.IsAbs(text) || p.plan.mover.mentionsCheckout(text) {
		text = target
	}
	p.link(name, text)
	return nil
}

func (p *copyPlanner) addLinkIntoCheckout(name, link, target string, above []copiedFolder) error {
	place, _ := p.placeInCheckout(target)
	place = p.placeOfLink(link, place)
	copied, isCopied := nameInCopy(target, above)
	switch {
	case place == name:
		// A link to itself would lead nowhere, so the target takes its place.
		return p.add(name, target, above)
	case p.worktreeHas(place):
		p.link(name, relativeLink(name, place))
	case isCopied && contains(p.checkout, above[0].source):
		p.link(name, relativeLink(name, copied))
	case inDependencyFolder(filepath.Dir(name)):
		// The target may be a package that the change deleted, which must stay deleted.
		p.link(name, relativeLink(name, place))
	case isPresent(target):
		p.link(name, relativeLink(name, place))
		return p.addPlace(place)
	}
	return nil
}

func (p *copyPlanner) link(name, text string) {
	if p.isFree(name) {
		p.plan.entries = append(p.plan.entries, copyEntry{name: name, linkText: text})
	}
}

// nameInCopy gives the name that a path gets in the worktree, if it lies in a folder that is being copied.
func nameInCopy(path string, above []copiedFolder) (name string, ok bool) {
	for _, folder := range slices.Backward(above) {
		relative, ok := below(folder.source, path)
		if ok {
			return filepath.Join(folder.name, relative), true
		}
	}
	return "", false
}
