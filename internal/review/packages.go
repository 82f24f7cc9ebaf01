package review

import (
	"context"
	"slices"

	"twofold/internal/git"
	"twofold/internal/project"
	"twofold/internal/text"
)

// findNewPackages reads the lock files, which reviewers are not shown, for what the change brings in.
func (m *material) findNewPackages(ctx context.Context) error {
	if m.delta && !slices.ContainsFunc(m.change.Files, project.IsLockFile) {
		m.newPackages = m.loop.NewPackages
		return nil
	}
	if !m.delta && !slices.ContainsFunc(m.whole.Files, project.IsLockFile) && len(m.loop.Paths) == 0 {
		return nil
	}
	added, err := m.packagesSince(ctx, m.opening.Base(), m.loop.Paths)
	if err != nil {
		return err
	}
	if len(m.loop.Paths) > 0 {
		// A fix may need a lock file beyond the paths under review.
		byFixes, err := m.packagesSince(ctx, m.opening.Origin(), nil)
		if err != nil {
			return err
		}
		added = append(added, byFixes...)
	}
	slices.Sort(added)
	m.newPackages = slices.Compact(added)
	m.unseenPackages = slices.DeleteFunc(slices.Clone(m.newPackages), func(name string) bool {
		_, wasSeen := slices.BinarySearch(m.loop.NewPackages, name)
		return m.delta && wasSeen
	})
	return nil
}

func (m *material) packagesSince(ctx context.Context, from git.ID, paths []string) (added []string, err error) {
	changes, err := m.repo.Changes(ctx, from, m.head, paths...)
	for _, one := range changes {
		if !project.IsLockFile(one.Path) || one.New == "" {
			continue
		}
		before, _ := m.repo.ReadFile(ctx, from, one.OldPath) // The lock file may be new.
		after, unreadable := m.repo.ReadFile(ctx, m.head, one.Path)
		if unreadable != nil {
			m.warn("The packages that are new in " + one.Path + " are not named, since it is too large to read.")
		}
		added = append(added, project.NewPackages(one.Path, text.Decode(before), text.Decode(after))...)
	}
	return added, err
}
