package guard

import (
	"context"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"twofold/internal/git"
)

// configUndo takes the commands' values out of a config file, and leaves the user's in.
func (g Guard) configUndo(ctx context.Context, path string, before, now place, blame blame) (undo, error) {
	oldFile := before.Files[path]
	newFile := now.Files[path]
	if oldFile.Unreadable || newFile.Unreadable {
		return undo{}, nil
	}
	old, err := git.ParseConfig(ctx, oldFile.Content)
	if errors.Is(err, git.ErrBadConfig) {
		return undo{}, nil // There is nothing good to go back to.
	}
	if err != nil {
		return undo{}, err
	}
	current, err := git.ParseConfig(ctx, newFile.Content)
	if errors.Is(err, git.ErrBadConfig) {
		return filesUndo(path, before, now, blame), nil
	}
	if err != nil {
		return undo{}, err
	}
	// Git traces a command before it writes, so a trace that is read after the file explains all of it.
	commands, err := readTraces(blame.traces)
	if err != nil {
		return undo{}, err
	}
	edits, restoresAll := blame.editsFor(old, current, commands)
	change := undo{paths: []string{path}, names: slices.Sorted(maps.Keys(edits))}
	// Setting a key to the value that it has still rewrites its line.
	rewritten := blame.afterCommands && oldFile.Content != newFile.Content && commands.setAnyOf(current)
	untouchedByUser := restoresAll && !hasNewComment(oldFile.Content, newFile.Content)
	if untouchedByUser && (len(edits) > 0 || rewritten) {
		change.wanted = before.Files
		return change, nil
	}
	if len(edits) == 0 {
		return undo{}, nil
	}
	edited, err := git.EditConfig(ctx, newFile.Content, edits, filepath.Join(g.stateDir(), "config-draft"))
	mode := newFile.Mode
	if !newFile.Exists {
		mode = oldFile.Mode
	}
	change.wanted = files{path: {Exists: true, Mode: mode, Content: edited}}
	return change, err
}

// editsFor gives the keys that are to change, and says whether every key then has its old values.
func (b blame) editsFor(old, current git.Config, commands trace) (edits git.Config, restoresAll bool) {
	edits = git.Config{}
	restoresAll = true
	for _, key := range keysOfBoth(old, current) {
		wanted := b.valuesToKeep(key, old[key], current, commands)
		if !slices.Equal(wanted, current[key]) {
			edits[key] = wanted
		}
		restoresAll = restoresAll && slices.Equal(wanted, old[key])
	}
	return edits, restoresAll
}

// hasNewComment finds an edit by hand that the keys do not show.
func hasNewComment(old, current string) bool {
	for line := range strings.Lines(current) {
		line = strings.TrimSpace(line)
		if strings.IndexAny(line, "#;") == 0 && !strings.Contains(old, line) {
			return true
		}
	}
	return false
}
