// Package detect works out which of a repository's commands a run's change calls for. It reads commits, and runs nothing.
package detect

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"twofold/internal/change"
	"twofold/internal/config"
	"twofold/internal/fault"
	"twofold/internal/git"
	"twofold/internal/issue"
	"twofold/internal/project"
	"twofold/internal/run"
)

const (
	// maxManifests is above what the largest public monorepos have outside their fixtures.
	maxManifests = 5000
	// readAheadBytes is far above a usual manifest.
	readAheadBytes = 64 << 10
	// maxSpareSetups bounds what is installed for a coder on the chance that it is needed.
	maxSpareSetups = 4
)

// Commands looks at the run as it stands: at what it has changed, and until it is judged at what its plan means to change.
func Commands(ctx context.Context, repo git.Dir, current run.Run) (found run.Detected, err error) {
	if !current.Detects() {
		return found, nil
	}
	paths, err := pathsOf(ctx, repo, current)
	if err != nil {
		return found, err
	}
	found.Manifests = slices.DeleteFunc(slices.Clone(paths.edited), func(name string) bool { return !project.IsManifest(name) })
	found.Manifests = slices.Compact(slices.Sorted(slices.Values(append(found.Manifests, current.Detection().Manifests...))))
	if current.Config().Checks != nil {
		return found, nil
	}
	before, after, err := unitsOf(ctx, repo, current)
	if err != nil {
		return found, err
	}
	code := slices.DeleteFunc(slices.Concat(paths.edited, paths.reviewed, paths.planned), change.IsDocument)
	found.Origin = before.AffectedBy(code).Commands()
	found.Head = after.AffectedBy(code).Commands()
	found.Head.Relock = after.RelockFor(found.Manifests)
	found.Possible = after.Commands()
	found.IsNested = after.HasNestedChecks()
	found.Unchecked = after.Unchecked(paths.present)
	if current.Next() == run.StepCode && len(paths.planned) == 0 && len(found.Possible.Setup) <= maxSpareSetups {
		found.Spare = slices.DeleteFunc(slices.Clone(found.Possible.Setup), func(setup string) bool { return slices.Contains(found.Head.Setup, setup) })
	}
	return found, nil
}

// runPaths are the files that a run is about.
type runPaths struct {
	// edited are those that the run has changed, and reviewed those of the user's own work.
	edited, reviewed, planned []string
	// present are those of edited and reviewed that were not deleted.
	present []string
}

func pathsOf(ctx context.Context, repo git.Dir, current run.Run) (paths runPaths, err error) {
	var edits, reviewed []git.Change
	if current.Head() != current.Origin() {
		edits, err = repo.Changes(ctx, current.Origin(), current.Head())
	}
	if scope := current.Loop(issue.StageChange).Scope; err == nil && current.Subject() == run.Review {
		reviewed, err = repo.Changes(ctx, scope.From, current.Origin(), scope.Paths...)
	}
	paths.edited = git.Paths(edits)
	paths.reviewed = git.Paths(reviewed)
	for _, one := range slices.Concat(edits, reviewed) {
		if one.New != "" {
			paths.present = append(paths.present, one.Path)
		}
	}
	slices.Sort(paths.present)
	paths.present = slices.Compact(paths.present)
	if current.Next() == run.StepCode {
		for _, subtask := range current.Build().Plan() {
			paths.planned = append(paths.planned, subtask.Files()...)
		}
	}
	return paths, err
}

// unitsOf finds the projects before the run's edits, and after them.
func unitsOf(ctx context.Context, repo git.Dir, current run.Run) (before, after project.Units, err error) {
	before, _, err = unitsAt(ctx, repo, current.Origin())
	if err != nil || current.Head() == current.Origin() {
		return before, before, err
	}
	after, tree, err := unitsAt(ctx, repo, current.Head())
	return before, after.KeepingChecksOf(before, tree), err
}

func unitsAt(ctx context.Context, repo git.Dir, commit git.ID) (units project.Units, tree project.Tree, err error) {
	manifests := 0
	listing, err := repo.ListFiles(ctx, commit, func(name string) bool {
		isRead := project.IsReadToDetect(name)
		if isRead {
			manifests++
		}
		return isRead && manifests <= maxManifests
	}, readAheadBytes)
	if err != nil {
		return nil, tree, err
	}
	if manifests > maxManifests {
		return nil, tree, fault.New(fault.Config, fmt.Sprintf("the repository has more than %d manifests, which is too many to detect its checks", maxManifests),
			"set `checks` in "+config.FileName)
	}
	var searchErr error
	tree = project.Tree{Names: listing.Names, Files: listing.Files, Search: func(words []string, extension string) map[string][]string {
		found, err := repo.Search(ctx, commit, words, extension)
		searchErr = errors.Join(searchErr, err)
		return found
	}}
	units = project.Detect(tree)
	return units, tree, errors.Join(searchErr, ctx.Err())
}

// InCheckout finds the projects among the user's files, committed or not.
func InCheckout(ctx context.Context, repo git.Dir) (project.Units, error) {
	names, err := repo.ListOwn(ctx)
	return project.Detect(project.TreeOnDisk(names, os.DirFS(repo.Path))), err
}
