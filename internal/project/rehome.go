package project

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"twofold/internal/fault"
)

// Rehome keeps links in the worktree, such as `setup` makes, from leading back into the checkout.
//
// Such a link is pointed at the same place in the worktree. If the worktree lacks that place, the link becomes a
// copy by the rules of PlanCopy, unless it leads to a dependency folder with no link to the checkout's own code.
// Names that are not links are passed over.
func Rehome(checkout, worktree string, links []string) error {
	if len(links) == 0 {
		return nil
	}
	both, err := findTrees(checkout, worktree)
	if err != nil {
		return err
	}
	mender := linkMender{trees: both, mover: newPathMover(checkout, both), reachesCode: map[string]bool{}}
	for _, name := range mender.inOrder(links) {
		if err := mender.mend(name); err != nil {
			return fault.New(fault.Setup, fmt.Sprintf("the link %s cannot be kept out of your checkout: %v", name, err),
				"have `setup` copy what it needs, or link to it inside the worktree")
		}
	}
	return nil
}

type linkMender struct {
	trees
	mover pathMover
	// reachesCode remembers which of the checkout's dependency folders lead to its own code.
	reachesCode map[string]bool
}

// inOrder keeps the names that are links in the worktree. Those that name another place in the worktree come last,
// since mending that place mostly mends them.
func (m linkMender) inOrder(names []string) []string {
	folders := newWritableFolders(m.worktree)
	var outward, inward []string
	for _, name := range names {
		name = filepath.Clean(name)
		if !filepath.IsLocal(name) || !folders.allow(filepath.Dir(name)) {
			continue
		}
		target, err := linkTarget(filepath.Join(m.worktree, name))
		switch {
		case err != nil:
			continue
		case contains(m.worktree, target):
			inward = append(inward, name)
		default:
			outward = append(outward, name)
		}
	}
	return append(outward, inward...)
}

func (m linkMender) mend(name string) error {
	link := filepath.Join(m.worktree, name)
	target, place, leadsBack := m.follow(link)
	if !leadsBack {
		return nil
	}
	place = m.placeOfLink(link, place)
	inWorktree := m.worktreeHas(place)
	if !inWorktree && m.isSafeToShare(place) {
		return nil
	}
	if err := os.Remove(link); err != nil {
		return err
	}
	if inWorktree {
		return os.Symlink(relativeLink(name, place), link)
	}
	planner := newCopyPlanner(m.trees, m.mover)
	if err := planner.addOnce(name, target, nil); err != nil {
		return err
	}
	return planner.plan.Make()
}

// follow resolves a link, and says where in the checkout it ends. One that cannot be followed ends nowhere.
func (m linkMender) follow(link string) (target, place string, inCheckout bool) {
	target, err := realPath(link)
	if err != nil {
		return "", "", false
	}
	place, inCheckout = m.placeInCheckout(target)
	return target, place, inCheckout
}

// isSafeToShare judges the whole dependency folder of the place, since a package finds its neighbours by its real path.
func (m linkMender) isSafeToShare(place string) bool {
	folder, ok := DependencyFolder(place)
	if !ok {
		return false
	}
	_, known := m.reachesCode[folder]
	if !known {
		m.reachesCode[folder] = m.searchForCode(folder, map[string]bool{})
	}
	return !m.reachesCode[folder]
}

// searchForCode reports whether links lead from a dependency folder to the checkout's own code, even by way of another.
func (m linkMender) searchForCode(folder string, searched map[string]bool) (found bool) {
	if searched[folder] {
		return false
	}
	searched[folder] = true
	err := filepath.WalkDir(filepath.Join(m.checkout, folder), func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Type()&fs.ModeSymlink == 0 {
			return err
		}
		_, place, inCheckout := m.follow(path)
		next, isDependency := DependencyFolder(place)
		found = inCheckout && (!isDependency || m.searchForCode(next, searched))
		if found {
			return fs.SkipAll
		}
		return nil
	})
	// What cannot be read may hold such a link.
	return found || err != nil
}
