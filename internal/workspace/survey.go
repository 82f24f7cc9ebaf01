package workspace

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"twofold/internal/project"
	"twofold/internal/text"
)

// file is a file, a link or a folder that lies beside the commit.
type file struct {
	name string
	// top is the file itself, or the outermost folder around it in which nothing is tracked. A folder's ends in a slash.
	top   string
	stamp stamp
	maker maker
	// tagged says that it is in a folder which a tool has marked as its cache.
	tagged bool
	// unlisted says that it is a folder whose entries cannot be read. It stands for them.
	unlisted bool
}

func (f file) isDir() bool { return f.stamp.is(unix.S_IFDIR) }

func isDependency(name string) bool {
	_, inside := project.DependencyFolder(name)
	return inside
}

// isUsualOutput says that the file is named as tools name what they write. A folder such as build counts only if nothing in it is tracked.
func (f file) isUsualOutput() bool {
	build, _ := project.BuildAround(f.name)
	report, _ := project.ReportAround(f.name)
	isUntracked := func(place string) bool { return strings.HasPrefix(place+"/", f.top) }
	return isDependency(f.name) || project.IsLockFile(f.name) || isUntracked(build) || isUntracked(report)
}

// overlaps says that the file is at one of the places, below one, or where a folder of one belongs.
func (f file) overlaps(places []string) bool {
	return slices.ContainsFunc(places, func(place string) bool {
		return strings.HasPrefix(f.name+"/", place+"/") || !f.isDir() && strings.HasPrefix(place, f.name+"/")
	})
}

// files has each folder before what it holds.
type files []file

func (all files) where(wanted func(file) bool) (some files) {
	for _, f := range all {
		if wanted(f) {
			some = append(some, f)
		}
	}
	return some
}

func (all files) names() (names []string) {
	for _, f := range all {
		names = append(names, f.name)
	}
	return names
}

// tops is sorted, and has none twice.
func (all files) tops() (tops []string) {
	for _, f := range all {
		tops = append(tops, f.top)
	}
	slices.Sort(tops)
	return slices.Compact(tops)
}

// survey finds all that lies beside the commit, and who made it.
func (w *Workspace) survey(ctx context.Context) (files, error) {
	inventory, err := w.tree.Inventory(ctx)
	return w.walk(inventory.Beside), err
}

// surveyUnhidden is survey for a workspace that is to hold nobody's edits. Any that git was told to overlook are set aside.
func (w *Workspace) surveyUnhidden(ctx context.Context) (files, error) {
	inventory, err := w.tree.Inventory(ctx)
	if err != nil || len(inventory.Overlooked) == 0 {
		return w.walk(inventory.Beside), err
	}
	if err := w.tree.StopOverlooking(ctx, inventory.Overlooked); err != nil {
		return nil, err
	}
	if err := w.SetAsideUncommitted(ctx, w.someone()); err != nil {
		return nil, err
	}
	return w.survey(ctx)
}

func (w *Workspace) walk(tops []string) (found files) {
	for _, top := range tops {
		cache := ""
		_ = filepath.WalkDir(filepath.Join(w.Dir(), top), func(path string, _ fs.DirEntry, unreadable error) error {
			now, gone := stampOf(path)
			switch {
			case gone != nil:
				return nil //nolint:nilerr // There is nothing to say of it.
			case unreadable != nil && len(found) > 0:
				found[len(found)-1].unlisted = true // The walk comes to such a folder twice.
				return nil                          //nolint:nilerr // Its siblings can still be read.
			}
			f := file{name: path[len(w.Dir())+1:], top: top, stamp: now}
			f.maker = w.ledger.makerOf(f.name, now)
			f.tagged = cache != "" && strings.HasPrefix(f.name, cache)
			if !f.tagged && f.isDir() && isTaggedCache(path) {
				cache = f.name + "/"
			}
			found = append(found, f)
			return nil
		})
	}
	return found
}

// cacheSignature begins the file by which a tool, such as Cargo, says that a folder can be made again.
const cacheSignature = "Signature: 8a477f597d28d172789f06886806bc55"

func isTaggedCache(dir string) bool {
	path := filepath.Join(dir, "CACHEDIR.TAG")
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	tag, _ := text.ReadFile(path, 4<<10)
	return strings.HasPrefix(tag, cacheSignature)
}

// isIntact says that all that copy and setup made is among the files, unchanged. Caches may come and go.
func (l ledger) isIntact(all files) bool {
	unchanged := 0
	for _, f := range all {
		if f.maker.provides() && !project.IsCache(f.name) {
			unchanged++
		}
	}
	made := 0
	for name := range l.Files {
		if l.reliesOn(name) {
			made++
		}
	}
	return unchanged == made
}
