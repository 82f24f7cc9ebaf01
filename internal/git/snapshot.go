package git

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"
)

// Snapshot is a checkout's files at one moment.
type Snapshot struct {
	Tree ID
	// Skipped lists the files that were too large or too many to store. The tree has them as the index does, or not at all.
	Skipped []string
}

// Needs says which files a snapshot is taken for. Nobody asked for the rest, so they get the least room.
type Needs struct {
	// Always are stored whatever their size.
	Always []string
	// IfRoom are stored as far as there is room.
	IfRoom []string
}

// room bounds what a snapshot adds to the repository for files that it can do without.
type room struct{ bytes, untrackedFiles int }

var (
	roomIfAsked = room{bytes: 16 << 20, untrackedFiles: 1000}
	roomForRest = room{bytes: 8 << 20, untrackedFiles: 1000}
)

// Snapshot stores the named files as they are, whatever git is told of them, and the others as far as there is room.
func (d Dir) Snapshot(ctx context.Context, named []string) (Snapshot, error) {
	draft, err := d.Draft(ctx, named)
	if err != nil {
		return Snapshot{}, err
	}
	defer draft.Close()
	return draft.Store(ctx, Needs{Always: named})
}

// Store writes the draft into the repository. Call it once, and last.
func (d *Draft) Store(ctx context.Context, needs Needs) (Snapshot, error) {
	skipped, err := d.beyondRoom(ctx, needs)
	if err != nil {
		return Snapshot{}, err
	}
	var placeholders []string
	if d.hasLead {
		placeholders = append(placeholders, leadEntry)
	}
	for _, name := range skipped {
		if d.unstored[name] == untracked {
			placeholders = append(placeholders, name)
		}
		delete(d.unstored, name)
	}
	if err := d.dir.unstage(ctx, d.env, placeholders); err != nil {
		return Snapshot{}, err
	}
	if err := d.dir.stage(ctx, d.env, slices.Sorted(maps.Keys(d.unstored))); err != nil {
		return Snapshot{}, err
	}
	tree, err := d.dir.id(ctx, call{args: []string{"write-tree"}, env: d.env})
	return Snapshot{Tree: tree, Skipped: skipped}, err
}

// beyondRoom lists the files that are not to be stored.
func (d *Draft) beyondRoom(ctx context.Context, needs Needs) ([]string, error) {
	always := setOf(needs.Always)
	ifRoom := setOf(needs.IfRoom)
	var asked, rest []string
	for name, state := range d.unstored {
		switch {
		case always[name], state == unmerged: // No tree can be written while a file is unmerged.
		case ifRoom[name]:
			asked = append(asked, name)
		default:
			rest = append(rest, name)
		}
	}
	if len(asked)+len(rest) == 0 {
		return nil, nil
	}
	// The real index knows which folders are wholly untracked; the draft's has their files.
	folders, err := d.dir.fields(ctx, command("ls-files", "-z", "--others", "--directory", "--exclude-standard"))
	newFolders := setOf(folders)
	skipped := slices.Concat(roomIfAsked.overflow(d.bundle(asked, newFolders)), roomForRest.overflow(d.bundle(rest, newFolders)))
	slices.Sort(skipped)
	return skipped, err
}

// bundle is a file, or the files of a wholly untracked folder, which are of no use in part.
type bundle struct {
	name  string
	files []string
	takes room
}

func (d *Draft) bundle(files []string, newFolders map[string]bool) []bundle {
	bundles := map[string]bundle{}
	for _, file := range files {
		name := file
		for folder := path.Dir(file); folder != "."; folder = path.Dir(folder) {
			if newFolders[folder+"/"] {
				name = folder
			}
		}
		b := bundles[name]
		b.name = name
		b.files = append(b.files, file)
		b.takes.bytes += d.dir.sizeOnDisk(file)
		if d.unstored[file] == untracked {
			b.takes.untrackedFiles++
		}
		bundles[name] = b
	}
	return slices.Collect(maps.Values(bundles))
}

// overflow fills the room with tracked files first, and the smallest first, and returns the files that do not fit.
func (r room) overflow(bundles []bundle) (files []string) {
	slices.SortFunc(bundles, func(a, b bundle) int {
		return cmp.Or(
			cmp.Compare(min(a.takes.untrackedFiles, 1), min(b.takes.untrackedFiles, 1)),
			cmp.Compare(a.takes.bytes, b.takes.bytes),
			cmp.Compare(a.name, b.name),
		)
	})
	for _, b := range bundles {
		if b.takes.bytes > r.bytes || b.takes.untrackedFiles > r.untrackedFiles {
			files = append(files, b.files...)
			continue
		}
		r.bytes -= b.takes.bytes
		r.untrackedFiles -= b.takes.untrackedFiles
	}
	return files
}
