package git

import (
	"context"
	"io"
	"strings"
	"time"

	"twofold/internal/fault"
)

// Authority says on whose behalf a commit is made. The zero value makes a private commit,
// without a signature, that never enters the user's history.
type Authority struct {
	// Patience, if set, commits as the user, and gives their signing this long.
	Patience time.Duration
}

// Stage puts the paths, as they are on disk, in the index and returns its tree.
func (w Worktree) Stage(ctx context.Context, paths []string) (ID, error) {
	if err := w.stage(ctx, nil, paths); err != nil {
		return "", err
	}
	return w.id(ctx, command("write-tree"))
}

// IndexHolds says whether the index is exactly a tree.
func (w Worktree) IndexHolds(ctx context.Context, tree ID) (bool, error) {
	_, code, err := w.do(ctx, question("diff-index", "--cached", "--quiet", "--ignore-submodules=none", string(tree), "--"))
	return err == nil && code == 0, err
}

// Unstage takes the paths out of the index, and leaves their files.
func (w Worktree) Unstage(ctx context.Context, paths []string) error {
	_, _, err := w.do(ctx, call{args: []string{"update-index", "--force-remove", "-z", "--stdin"}, stdin: joinNUL(paths)})
	return err
}

// Restore gives the paths, in the index and on disk, what they hold in a commit.
func (w Worktree) Restore(ctx context.Context, commit ID, paths []string) error {
	_, _, err := w.do(ctx, call{args: []string{"checkout", "--quiet", string(commit), "--pathspec-from-file=-", "--pathspec-file-nul"}, stdin: joinNUL(paths)})
	return err
}

// Commit commits the index, concluding a merge if one is under way. It runs no hook: see Hooks.
func (w Worktree) Commit(ctx context.Context, message string, as Authority) (ID, error) {
	c := command("commit", "--quiet", "--allow-empty", "--cleanup=whitespace", "--file=-")
	c.stdin = strings.NewReader(message)
	c.patience = as.Patience
	if as.Patience == 0 {
		c.args = append(c.args, "--no-gpg-sign")
		c.env = privateIdentity
	}
	if _, _, err := w.do(ctx, c); err != nil {
		return "", err
	}
	return w.Head(ctx)
}

// Replay applies a commit's change to the index and files, and returns the files that conflict.
func (w Worktree) Replay(ctx context.Context, commit ID) ([]string, error) {
	return w.combine(ctx, question("cherry-pick", "--no-commit", "--strategy=ort", string(commit)))
}

// StartMerge merges a commit into the index and files, and returns the files that conflict. git calls a detached HEAD's branch "HEAD".
func (w Worktree) StartMerge(ctx context.Context, branch Branch, commit ID) ([]string, error) {
	c := question("merge", "--quiet", "--no-ff", "--no-commit", "--strategy=ort", string(commit))
	c.settings = []string{withoutMergeOptions(branch)}
	return w.combine(ctx, c)
}

// withoutMergeOptions keeps a setting such as --squash or -X ours out of Twofold's merges.
func withoutMergeOptions(branch Branch) string { return "branch." + string(branch) + ".mergeOptions=" }

func (w Worktree) combine(ctx context.Context, c call) ([]string, error) {
	output, code, err := w.do(ctx, c)
	if err != nil || code == 0 {
		return nil, err
	}
	conflicts, err := w.fields(ctx, command("diff-files", "-z", "--name-only", "--diff-filter=U"))
	if err == nil && len(conflicts) == 0 {
		err = w.failure(c, output)
	}
	return conflicts, err
}

// Apply applies a patch to the files, whole or not at all, and says whether it fitted.
func (w Worktree) Apply(ctx context.Context, patch io.Reader) (bool, error) {
	c := question("apply", "--whitespace=nowarn", "-C1")
	c.stdin = patch
	_, code, err := w.do(ctx, c)
	// git dies of a patch that it cannot parse, which does not fit either.
	if code == exitFatal && fault.From(err).Kind == fault.Git {
		return false, nil
	}
	return err == nil && code == 0, err
}
