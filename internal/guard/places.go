package guard

import (
	"context"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"twofold/internal/git"
)

// placeKind decides which changes to a place are undone.
type placeKind int

const (
	// wholeFiles are hooks and info files: any change during a project's commands is undone.
	wholeFiles placeKind = iota
	// linkTarget is what one of those links to. It may be a file that the user is working on,
	// so only a change that mentions a worktree is undone.
	linkTarget
	// configFile is restored key by key.
	configFile
)

// place is a guarded file or directory.
type place struct {
	Kind  placeKind
	Files files
}

func (p place) equal(other place) bool {
	return p.Kind == other.Kind && maps.Equal(p.Files, other.Files)
}

// baseline is how each place is to be, by its path.
type baseline map[string]place

// places lists what is guarded.
func (g Guard) places(ctx context.Context) (map[string]placeKind, error) {
	hooks, err := g.Repo.UntrackedHooksDir(ctx)
	if err != nil {
		return nil, err
	}
	common := g.Repo.CommonDir
	places := map[string]placeKind{
		filepath.Join(common, "hooks"):              wholeFiles,
		filepath.Join(common, "info", "exclude"):    wholeFiles,
		filepath.Join(common, "info", "attributes"): wholeFiles,
	}
	// A core.hooksPath such as the home directory holds much more than hooks.
	holdsWork := slices.ContainsFunc([]string{g.Repo.Path, common, g.WorktreeRoot}, func(dir string) bool { return isWithin(dir, hooks) })
	if hooks != "" && !holdsWork && !isWithin(hooks, g.WorktreeRoot) {
		places[hooks] = wholeFiles
	}
	for _, path := range append(git.GlobalConfigFiles(), filepath.Join(common, "config")) {
		if filepath.IsAbs(path) {
			places[resolve(path)] = configFile
		}
	}
	return places, nil
}

// including returns the baseline with the places that it lacks, as they are now.
func (b baseline) including(places map[string]placeKind) baseline {
	all := baseline{}
	for root, kind := range places {
		if b[root].Files != nil {
			continue
		}
		found := readFiles(root)
		all[root] = place{Kind: kind, Files: found}
		for _, target := range linkTargets(root, found) {
			_, isGuarded := places[target]
			if !isGuarded {
				all[target] = place{Kind: linkTarget, Files: readFiles(target)}
			}
		}
	}
	maps.Copy(all, b)
	return all
}

// linkTargets lists what a command would change by writing through a link: scripts, and the directory if root is a link.
func linkTargets(root string, found files) (targets []string) {
	const largestScript = 1 << 20
	for path, file := range found {
		if file.Mode.Type() != fs.ModeSymlink {
			continue
		}
		target, err := os.Stat(path)
		if err == nil && (path == root || target.Mode().IsRegular() && target.Size() <= largestScript) {
			targets = append(targets, resolve(path))
		}
	}
	return targets
}

// resolve follows links, as git does when it writes. A missing path stays as it is.
func resolve(path string) string {
	resolved, err := filepath.EvalSymlinks(path)
	if err != nil {
		return path
	}
	return resolved
}

func isWithin(path, dir string) bool {
	return dir != "" && strings.HasPrefix(path+"/", strings.TrimSuffix(dir, "/")+"/")
}
