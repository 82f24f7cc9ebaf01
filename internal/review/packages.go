package review

import (
	"context"
	"slices"

	"twofold/internal/git"
	"twofold/internal/project"
	"twofold/internal/text"
)

// findNewPackages reads the lock files, which reviewers are not shown, for what the change brings in.
func (r *round) findNewPackages(ctx context.Context) error {
	if r.delta && !slices.ContainsFunc(r.change.Files, project.IsLockFile) {
		r.newPackages = r.loop.NewPackages
		return nil
	}
	if !r.delta && !slices.ContainsFunc(r.whole.Files, project.IsLockFile) && len(r.loop.Paths) == 0 {
		return nil
	}
	added, err := r.packagesSince(ctx, r.opening.Base(), r.loop.Paths)
	if err != nil {
		return err
	}
	if len(r.loop.Paths) > 0 {
		// A fix may need a lock file beyond the paths under review.
		byFixes, err := r.packagesSince(ctx, r.opening.Origin(), nil)
		if err != nil {
			return err
		}
		added = append(added, byFixes...)
	}
	slices.Sort(added)
	r.newPackages = slices.Compact(added)
	r.unseenPackages = slices.DeleteFunc(slices.Clone(r.newPackages), func(name string) bool {
		_, wasSeen := slices.BinarySearch(r.loop.NewPackages, name)
		return r.delta && wasSeen
	})
	return nil
}

func (r *round) packagesSince(ctx context.Context, from git.ID, paths []string) (added []string, err error) {
	changes, err := r.Repo.Changes(ctx, from, r.in.Head(), paths...)
	for _, one := range changes {
		if !project.IsLockFile(one.Path) || one.New == "" {
			continue
		}
		before, _ := r.Repo.ReadFile(ctx, from, one.OldPath) // The lock file may be new.
		after, unreadable := r.Repo.ReadFile(ctx, r.in.Head(), one.Path)
		if unreadable != nil {
			r.Journal.Warn("The packages that are new in " + one.Path + " are not named, since it is too large to read.")
		}
		added = append(added, project.NewPackages(one.Path, text.Decode(before), text.Decode(after))...)
	}
	return added, err
}
