package git

import (
	"context"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// Branch is a local branch's short name.
type Branch string

// Ref is the branch's full name, which no tag or option can be mistaken for.
func (b Branch) Ref() string { return "refs/heads/" + string(b) }

// Resolve returns the commit that rev names, or "" if there is none.
func (d Dir) Resolve(ctx context.Context, rev string) (ID, error) {
	c := command("rev-parse", "--quiet", "--verify", "--end-of-options", rev+"^{commit}")
	c.answers = []int{1, exitFatal}
	output, code, err := d.do(ctx, c)
	// git prints something for a range or an exclusion too.
	if code != 0 || strings.HasPrefix(output, "^") {
		return "", err
	}
	return ID(strings.TrimSpace(output)), err
}

// Head is the checked-out commit, or "" before the first.
func (d Dir) Head(ctx context.Context) (ID, error) { return d.Resolve(ctx, "HEAD") }

// Tip is the branch's last commit, or "" if there is no such branch.
func (d Dir) Tip(ctx context.Context, branch Branch) (ID, error) {
	c := command("show-ref", "--verify", "--hash", branch.Ref())
	c.answers = []int{1, exitFatal}
	return d.id(ctx, c)
}

// TreeOf is a commit's tree.
func (d Dir) TreeOf(ctx context.Context, commit ID) (ID, error) {
	return d.id(ctx, command("rev-parse", "--verify", string(commit)+"^{tree}"))
}

// EmptyTree is what a first commit is compared with.
func (d Dir) EmptyTree(ctx context.Context) (ID, error) {
	return d.id(ctx, call{args: []string{"mktree"}, stdin: strings.NewReader("")})
}

// FirstParent reads the parent from the commit itself, so it is named even where a shallow clone lacks it.
func (d Dir) FirstParent(ctx context.Context, commit ID) (ID, error) {
	raw, _, err := d.do(ctx, command("cat-file", "commit", string(commit)))
	header, _, _ := strings.Cut(raw, "\n\n")
	for line := range strings.SplitSeq(header, "\n") {
		if parent, ok := strings.CutPrefix(line, "parent "); ok {
			return ID(parent), err
		}
	}
	return "", err
}

// Subjects returns those of the last commits up to this one, merges aside.
func (d Dir) Subjects(ctx context.Context, commit ID, count int) ([]string, error) {
	return d.fields(ctx, command("log", "-z", "--no-merges", "--no-show-signature", "--format=%s", "-n", strconv.Itoa(count), string(commit), "--"))
}

// CurrentBranch is "" on a detached HEAD.
func (d Dir) CurrentBranch(ctx context.Context) (Branch, error) {
	ref, err := d.line(ctx, question("symbolic-ref", "--quiet", "HEAD"))
	return Branch(strings.TrimPrefix(ref, "refs/heads/")), err
}

// MergeBase is "" for commits with no common history.
func (d Dir) MergeBase(ctx context.Context, a, b ID) (ID, error) {
	return d.id(ctx, question("merge-base", string(a), string(b)))
}

// Contains says whether ancestor is in commit's history.
func (d Dir) Contains(ctx context.Context, commit, ancestor ID) (bool, error) {
	_, code, err := d.do(ctx, question("merge-base", "--is-ancestor", string(ancestor), string(commit)))
	return err == nil && code == 0, err
}

// Operation names the rebase, merge, cherry-pick or revert that is under way here, or is "".
func (d Dir) Operation(ctx context.Context) (string, error) {
	gitDir, err := d.gitDir(ctx)
	if err != nil {
		return "", err
	}
	for _, sign := range [][2]string{
		{"rebase-merge", "rebase"}, {"rebase-apply", "rebase"}, {"MERGE_HEAD", "merge"},
		{"CHERRY_PICK_HEAD", "cherry-pick"}, {"REVERT_HEAD", "revert"},
	} {
		if _, err := os.Stat(filepath.Join(gitDir, sign[0])); err == nil {
			return sign[1], nil
		}
	}
	return "", nil
}

func (d Dir) gitDir(ctx context.Context) (string, error) {
	if d.opened.gitDir != "" && d.opened.path == d.Path {
		return d.opened.gitDir, nil
	}
	return d.line(ctx, command("rev-parse", "--absolute-git-dir"))
}

// MoveBranch sets a branch to a commit if it still is at from; "" means that it must not exist.
func (r Repo) MoveBranch(ctx context.Context, branch Branch, from, to ID) error {
	return r.run(ctx, "update-ref", "-m", "twofold", branch.Ref(), string(to), string(from))
}

// DeleteBranch removes a branch if it still is at the given commit.
func (r Repo) DeleteBranch(ctx context.Context, branch Branch, at ID) error {
	return r.run(ctx, "update-ref", "-d", branch.Ref(), string(at))
}
