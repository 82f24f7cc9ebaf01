package git

import (
	"context"
	"os"
	"path/filepath"
	"strings"
)

// heldRefs is where a run keeps the objects that no branch has yet. These refs are no branches, and `git push` leaves them alone.
func heldRefs(run string) string { return "refs/twofold/" + run + "/" }

// Hold keeps a commit or a tree from `git gc` until the run releases it.
func (r Repo) Hold(ctx context.Context, run string, object ID) error {
	return r.run(ctx, "update-ref", heldRefs(run)+string(object), string(object))
}

// Release lets go of all that a run holds.
func (r Repo) Release(ctx context.Context, run string) error {
	deletions, _, err := r.do(ctx, command("for-each-ref", "--format=delete %(refname)", heldRefs(run)))
	if err != nil || deletions == "" {
		return err
	}
	_, _, err = r.do(ctx, call{args: []string{"update-ref", "--stdin"}, stdin: strings.NewReader(deletions)})
	return err
}

// ClearHoldLocks removes the locks of a git that was killed in Hold or Release.
func (r Repo) ClearHoldLocks(run string) {
	dir := filepath.Join(r.CommonDir, heldRefs(run))
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), ".lock") {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}
