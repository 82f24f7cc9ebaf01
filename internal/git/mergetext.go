package git

import (
	"context"
	"os"
	"path/filepath"

	"twofold/internal/safefile"
)

// mostConflicts is the highest exit code by which `git merge-file` counts conflicts.
const mostConflicts = 127

// MergeText joins two edits of one text. isClean is false if they touch the same lines.
func MergeText(ctx context.Context, original, ours, theirs []byte) (merged []byte, isClean bool, err error) {
	scratch, remove, err := scratchDir()
	if err != nil {
		return nil, false, err
	}
	defer remove()
	for name, content := range map[string][]byte{"original": original, "ours": ours, "theirs": theirs} {
		if err := os.WriteFile(filepath.Join(scratch, name), content, safefile.FileMode); err != nil {
			return nil, false, err
		}
	}
	merge := command("merge-file", "--quiet", "ours", "original", "theirs")
	for conflicts := 1; conflicts <= mostConflicts; conflicts++ {
		merge.answers = append(merge.answers, conflicts)
	}
	_, conflicts, err := Dir{Path: scratch}.do(ctx, merge)
	if err != nil || conflicts > 0 {
		return nil, false, err
	}
	merged, err = os.ReadFile(filepath.Join(scratch, "ours"))
	return merged, err == nil, err
}
