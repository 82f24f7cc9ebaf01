package review

import (
	"context"
	"slices"

	"twofold/internal/project"
	"twofold/internal/text"
)

// findNewPackages reads the lock files, which reviewers are not shown, for what the change brings in.
func (r *round) findNewPackages(ctx context.Context) error {
	r.newPackages = r.loop.NewPackages
	if r.delta && !slices.ContainsFunc(r.change.Files, project.IsLockFile) {
		return nil
	}
	r.newPackages = nil
	if !r.delta && !slices.ContainsFunc(r.whole.Files, project.IsLockFile) {
		return nil
	}
	changes, err := r.Repo.Changes(ctx, r.opening.Base(), r.in.Head(), r.loop.Paths...)
	for _, one := range changes {
		if !project.IsLockFile(one.Path) || one.New == "" {
			continue
		}
		before, _ := r.Repo.ReadFile(ctx, r.opening.Base(), one.OldPath) // The lock file may be new.
		after, unreadable := r.Repo.ReadFile(ctx, r.in.Head(), one.Path)
		if unreadable != nil {
			r.Journal.Warn("The packages that are new in " + one.Path + " are not named, since it is too large to read.")
		}
		r.newPackages = append(r.newPackages, project.NewPackages(one.Path, text.Decode(before), text.Decode(after))...)
	}
	slices.Sort(r.newPackages)
	r.newPackages = slices.Compact(r.newPackages)
	r.unseenPackages = slices.DeleteFunc(slices.Clone(r.newPackages), func(name string) bool {
		_, wasSeen := slices.BinarySearch(r.loop.NewPackages, name)
		return r.delta && wasSeen
	})
	return err
}
