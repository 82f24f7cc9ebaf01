package change

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"twofold/internal/fault"
	"twofold/internal/git"
	"twofold/internal/text"
)

// The limits of one review. What is left out counts towards none of them.
const (
	MaxBytes = 8 << 20
	MaxFiles = 5000
	// maxFileBytes bounds a file that git is asked to diff, which takes it several times that in memory.
	maxFileBytes = 64 << 20
	// maxNotebookBytes includes the outputs, which are read one cell at a time.
	maxNotebookBytes = 256 << 20
)

// measure fills in the size of a side that was never opened, and is shown for the other side's sake.
func measure(ctx context.Context, dir git.Dir, shown []edit) error {
	var files []*version
	for i := range shown {
		for _, side := range []*version{&shown[i].before, &shown[i].after} {
			if side.exists() && !side.reviewable() && !side.reason.standsIn() {
				files = append(files, side)
			}
		}
	}
	sizes, err := dir.Sizes(ctx, entriesOf(files))
	for i, size := range sizes {
		files[i].size = size
	}
	return err
}

// checkSizes refuses what the count and the sizes alone show to be too large, before anything is diffed.
func checkSizes(shown []edit) error {
	if len(shown) > MaxFiles {
		return tooLarge(fmt.Sprintf("%d files, and it has %d", MaxFiles, len(shown)))
	}
	least := 0
	for _, e := range shown {
		least += e.leastDiff()
	}
	if least > MaxBytes {
		return tooMuchDiff(shown)
	}
	for _, e := range shown {
		limit := e.sizeLimit()
		if e.Old != e.New && e.size() > limit {
			return fileTooLarge(e.Path, limit)
		}
	}
	return nil
}

// leastDiff is a size that the edit's diff cannot be under.
func (e edit) leastDiff() int {
	if e.Old == e.New || e.isNotebook() || e.needsDecoding() || e.after.reason.standsIn() {
		return 0
	}
	return max(e.after.size-e.before.size, e.before.size-e.after.size)
}

func (e edit) size() int { return max(e.compared().size, e.after.size) }

func (e edit) sizeLimit() int {
	if e.isNotebook() {
		return maxNotebookBytes
	}
	return maxFileBytes
}

func fileTooLarge(path string, limit int) error {
	return tooLarge(fmt.Sprintf("%s for a file such as %s", text.Size(limit), path))
}

func tooMuchDiff(shown []edit) error {
	largest := slices.MaxFunc(shown, func(a, b edit) int { return cmp.Compare(a.size(), b.size()) })
	return tooLarge(fmt.Sprintf("%s of diff, and its largest file is %s (%s)", text.Size(MaxBytes), largest.Path, text.Size(largest.size())))
}

func tooLarge(limit string) error {
	return fault.New(fault.TooLarge, "the change is too large to review: the limit is "+limit,
		"review it in parts, with paths or a nearer --base; have git ignore build output and logs, or list them under `exclude` in .twofold.toml")
}

// boundedDiff stops git as soon as the diff passes the limit.
type boundedDiff struct {
	strings.Builder
	overflow   func()
	overflowed bool
}

func (b *boundedDiff) Write(p []byte) (int, error) {
	if b.overflowed || b.Len()+len(p) > MaxBytes {
		b.overflowed = true
		b.overflow()
		return len(p), nil
	}
	return b.Builder.Write(p)
}

func (b *boundedDiff) write(s string) { _, _ = b.Write([]byte(s)) }
