package guard

import (
	"slices"
	"strings"

	"twofold/internal/git"
)

// blame tells the commands' changes from the user's.
type blame struct {
	worktreeRoot string
	// afterCommands says that a project's commands have run until now, so a changed hook needs no further evidence.
	afterCommands bool
	// traces are the files in which git lists what the commands asked of it.
	traces []string
	// agents are the traces of the Beside calls that have run until now.
	agents []string
}

func (g Guard) blameAfter(state *shared, justEnded string) blame {
	found := blame{worktreeRoot: g.WorktreeRoot, afterCommands: around.matches(justEnded)}
	found.agents = beside.among(append(slices.Clone(state.live), justEnded))
	// Commands that still run keep their settings until some have ended.
	found.traces = slices.Concat(state.ended, beside.among(state.live))
	if found.afterCommands {
		found.traces = slices.Concat(state.ended, state.live)
	}
	return found
}

func (b blame) mentionsWorktree(s string) bool {
	if b.worktreeRoot == "" {
		return false
	}
	// Many tools write a path with its links resolved.
	return strings.Contains(s, b.worktreeRoot+"/") || strings.Contains(s, resolve(b.worktreeRoot)+"/")
}

// forAllFiles says whether every change to a place is the commands'. In a worktree, an installer has to ask git where the hooks are.
func (b blame) forAllFiles(kind placeKind) bool {
	if kind == linkTarget {
		return false
	}
	if b.afterCommands {
		return true
	}
	commands, _ := readTraces(b.agents) // A trace that cannot be read proves nothing.
	return kind == wholeFiles && commands.soughtSharedFiles()
}

// valuesToKeep returns the values that a key is to have.
func (b blame) valuesToKeep(key string, old []string, config git.Config, commands trace) []string {
	current := config[key]
	if strings.HasPrefix(key, "branch.") {
		return current // These belong to a branch, and branches are not undone.
	}
	// Hook installers often set this through a library, which leaves no trace.
	if b.afterCommands && key == "core.hookspath" {
		return old
	}
	added := without(current, old)
	addedByUser := slices.DeleteFunc(slices.Clone(added), func(value string) bool {
		return b.mentionsWorktree(key) || b.mentionsWorktree(value) || commands.set(key, value, config)
	})
	onlyRemoved := len(added) == 0 && len(current) < len(old)
	if len(addedByUser) < len(added) || onlyRemoved && commands.removed(key) {
		return slices.Concat(old, addedByUser)
	}
	return current
}

// without takes one occurrence of each of the others out of values.
func without(values, others []string) []string {
	rest := slices.Clone(values)
	for _, other := range others {
		index := slices.Index(rest, other)
		if index >= 0 {
			rest = slices.Delete(rest, index, index+1)
		}
	}
	return rest
}
