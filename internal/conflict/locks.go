package conflict

import (
	"context"
	"path"
	"slices"
	"strings"

	"twofold/internal/detect"
	"twofold/internal/git"
	"twofold/internal/project"
	"twofold/internal/run"
	"twofold/internal/text"
	"twofold/internal/workspace"
)

// sides are the two changes that meet.
type sides struct {
	// landed is what got there first: the moved base, or the other subtasks.
	landed git.ID
	// from and to span the change that is being added to it.
	from, to git.ID
	// isSubtask says that to is a private commit, which no history will keep.
	isSubtask bool
}

func sidesOf(current run.Run, in *workspace.Workspace, conflict run.Conflict) sides {
	for _, subtask := range current.Build().Subtasks {
		if subtask.Conflict != nil && subtask.Conflict.Key == conflict.Key {
			return sides{landed: in.Head(), from: subtask.Work + "^", to: subtask.Work, isSubtask: true}
		}
	}
	return sides{landed: current.Delivery().Incoming, from: current.Base(), to: in.Head()}
}

// leaveLocksToRelock settles the lock files that relock can write again, and returns them.
// They get the text that has landed. Relock adds the rest before the next checks, as after any change to a manifest.
func (r Resolver) leaveLocksToRelock(ctx context.Context, in *workspace.Workspace, conflict run.Conflict) (locks []string, err error) {
	met := sidesOf(r.Journal.Run(), in, conflict)
	locks, err = r.relockable(ctx, in.Git(), met, conflict.Files)
	if err != nil || len(locks) == 0 {
		return nil, err
	}
	unresolved := in.Unresolved(ctx, locks) // A person's own resolution stays.
	if len(unresolved) == 0 {
		return locks, nil
	}
	note := "The conflict in " + text.List(unresolved) + " was left to `relock`, which starts from the other side's file. "
	if met.isSubtask {
		patch, err := in.CopyHeld(ctx, met.to)
		if err != nil {
			return nil, err
		}
		note += "The subtask as its coder wrote it is kept in " + patch
	} else {
		note += "The change's own is in commit " + met.to.Short() + "."
	}
	r.Journal.Note(note)
	return locks, in.ResolveAs(ctx, met.landed, unresolved)
}

// relockable picks the lock files whose change follows from a manifest's. An upgrade in the lock file alone is work that relock would not repeat.
func (r Resolver) relockable(ctx context.Context, repo git.Dir, met sides, files []string) (locks []string, err error) {
	if !slices.ContainsFunc(files, project.IsLockFile) {
		return nil, nil
	}
	added, err := repo.Changes(ctx, met.from, met.to)
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		if !project.IsLockFile(file) || !hasManifestOf(file, git.Paths(added)) {
			continue
		}
		between, err := repo.Changes(ctx, met.landed, met.to, file)
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(between, isInBoth) {
			continue // One side may have moved to another package manager.
		}
		commands, err := detect.Installs(ctx, repo, r.Journal.Run(), met.landed, []string{file})
		if err != nil {
			return nil, err
		}
		if len(commands.Relock) > 0 {
			locks = append(locks, file)
		}
	}
	return locks, nil
}

func isInBoth(file git.Change) bool { return file.Old != "" && file.New != "" }

// hasManifestOf looks beside the lock file and below it, where a workspace has its members.
func hasManifestOf(lock string, names []string) bool {
	folder, _ := path.Split(lock)
	return slices.ContainsFunc(names, func(name string) bool {
		return strings.HasPrefix(name, folder) && project.IsManifest(name) && !project.IsLockFile(name)
	})
}
