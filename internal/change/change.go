// Package change reads a diff for reviewers: what they are shown, what is left out, and in how many parts.
package change

import (
	"bytes"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"twofold/internal/fault"
	"twofold/internal/git"
	"twofold/internal/project"
	"twofold/internal/text"
)

// The limits of one review.
const (
	MaxBytes = 8 << 20
	MaxFiles = 5000
)

// Change is the difference between two commits.
type Change struct {
	// Files lists every changed file, left out or not.
	Files    []string
	Sections []Section
	// LeftOut says why a file has no section.
	LeftOut map[string]string
}

// Section is the diff of one file.
type Section struct {
	File string
	Diff string
}

// Load reads the change from one commit or tree to another, under paths if any are given.
func Load(ctx context.Context, dir git.Dir, from, to git.ID, paths []string) (Change, error) {
	changes, err := dir.Changes(ctx, from, to, paths...)
	if err != nil {
		return Change{}, err
	}
	if len(changes) > MaxFiles {
		return Change{}, tooLarge(fmt.Sprintf("%d files", MaxFiles))
	}
	loaded := Change{Files: []string{}, LeftOut: map[string]string{}}
	wide, err := loaded.sort(ctx, dir, changes, paths)
	if err != nil {
		return Change{}, err
	}
	var shown []git.Change
	for _, change := range changes {
		loaded.Files = append(loaded.Files, change.Path)
		if loaded.LeftOut[change.Path] == "" && !wide[change.Path] {
			shown = append(shown, change)
		}
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	diff := &boundedDiff{overflow: stop}
	err = dir.WriteTextDiff(ctx, diff, from, to, shown)
	for _, change := range changes {
		if wide[change.Path] && err == nil {
			var content []byte
			content, err = dir.ReadFile(ctx, to, change.Path)
			fmt.Fprintf(diff, "diff --git a/%[1]s b/%[1]s\nA UTF-16 file, shown whole:\n+%[2]s\n", change.Path, strings.ReplaceAll(text.Decode(content), "\n", "\n+"))
		}
	}
	if diff.overflowed {
		return Change{}, tooLarge(text.Size(MaxBytes) + " of diff")
	}
	loaded.Sections = Sections(diff.String())
	return loaded, err
}

func tooLarge(limit string) error {
	return fault.New(fault.TooLarge, "the change is too large to review: the limit is "+limit,
		"review it in parts, with paths or a nearer --base, and have git ignore build output")
}

// sort fills LeftOut, and returns the UTF-16 files, which git takes for binary. It goes by content:
// attributes belong to the change, and must not be able to hide it. A generated file that was named is shown.
func (c Change) sort(ctx context.Context, dir git.Dir, changes []git.Change, named []string) (wide map[string]bool, err error) {
	var blobs []string
	var owners []git.Change
	for _, change := range changes {
		switch {
		case change.Submodule:
			c.LeftOut[change.Path] = "submodule"
		case project.IsLockFile(change.Path):
			c.LeftOut[change.Path] = "lock file"
		default:
			for _, blob := range []git.ID{change.Old, change.New} {
				if blob != "" {
					blobs, owners = append(blobs, string(blob)), append(owners, change)
				}
			}
		}
	}
	wide, handWritten := map[string]bool{}, map[string]bool{}
	err = dir.Peek(ctx, blobs, 8000, func(i int, start []byte, _ int) {
		path := owners[i].Path
		// A file that was written by hand does not escape review by gaining a marker or another name.
		if i+1 < len(owners) && owners[i+1].Path == path {
			handWritten[path] = !generated(owners[i].OldPath, start)
			return // The new content decides the rest.
		}
		switch {
		case owners[i].New != "" && (bytes.HasPrefix(start, []byte{0xFF, 0xFE}) || bytes.HasPrefix(start, []byte{0xFE, 0xFF})):
			wide[path] = true
		case bytes.IndexByte(start, 0) >= 0:
			c.LeftOut[path] = "binary"
		case !handWritten[path] && generated(path, start) && !slices.Contains(named, path):
			c.LeftOut[path] = "generated"
		}
	})
	return wide, err
}

var (
	generatedName   = regexp.MustCompile(`\.min\.(js|css)$|\.(js|css)\.map$`)
	generatedMarker = regexp.MustCompile(`(?m)^\s*(//|#|/?\*|--|<!--).*((?i:generated).*DO NOT EDIT|@generated\s*($|[^\w\s]|by\b|from\b|SignedSource\b))`)
)

func generated(path string, start []byte) bool {
	return generatedName.MatchString(path) || !IsDocument(path) && generatedMarker.Match(start[:min(len(start), 1000)])
}

// boundedDiff stops git as soon as the diff passes the limit.
type boundedDiff struct {
	strings.Builder
	overflow   func()
	overflowed bool
}

func (b *boundedDiff) Write(p []byte) (int, error) {
	if b.overflowed = b.overflowed || b.Len()+len(p) > MaxBytes; b.overflowed {
		b.overflow()
		return len(p), nil
	}
	return b.Builder.Write(p)
}
