package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"twofold/internal/safefile"
)

// OnBranch calls do with hooks to which the worktree seems to be on the user's branch, so that they can read a ticket from its name.
//
// They get a git directory of their own, which shares the repository's objects and config and has copies of its refs and the index.
// Whatever they do there, no real ref moves. It lies in the worktree's record, so after a kill it goes with that.
// If isMerge is set, they also see that a merge is under way.
func (h Hooks) OnBranch(ctx context.Context, branch Branch, isMerge bool, do func(Hooks) error) error {
	standIn := filepath.Join(h.in.admin, "on-branch")
	if err := os.RemoveAll(standIn); err != nil {
		return err
	}
	defer os.RemoveAll(standIn)
	if err := h.in.makeStandIn(ctx, standIn, branch, isMerge); err != nil {
		return err
	}
	h.env = slices.Concat(h.env, []string{"GIT_DIR=" + standIn, "GIT_INDEX_FILE=" + filepath.Join(standIn, "index")})
	return do(h)
}

func (w Worktree) makeStandIn(ctx context.Context, dir string, branch Branch, isMerge bool) error {
	head, headErr := w.Head(ctx)
	refs, _, refsErr := w.do(ctx, command("for-each-ref", "--format=%(objectname) %(refname)"))
	if err := errors.Join(headErr, refsErr); err != nil {
		return err
	}
	files := map[string]string{
		"HEAD":        "ref: " + branch.Ref() + "\n",
		branch.Ref():  string(head) + "\n",
		"packed-refs": refs,
		"config":      w.standInConfig(head),
	}
	if isMerge {
		incoming, missing := os.ReadFile(filepath.Join(w.admin, "MERGE_HEAD"))
		if missing != nil {
			incoming = []byte(head + "\n") // The message is only being tried.
		}
		files["MERGE_HEAD"] = string(incoming)
	}
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), safefile.DirMode); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(content), safefile.FileMode); err != nil {
			return err
		}
	}
	return errors.Join(copyIndex(filepath.Join(w.admin, "index"), filepath.Join(dir, "index")), w.linkShared(dir))
}

// git reads a repository's format without following includes, so the stand-in keeps its refs in files even where the repository does not.
// It lacks the other worktrees' heads, and must therefore never prune objects.
const standInConfig = `[include]
	path = %s
[core]
	repositoryFormatVersion = 1
	bare = false
	worktree = %s
[extensions]
	objectFormat = %s
	preciousObjects = true
`

func (w Worktree) standInConfig(anyID ID) string {
	const sha1Digits = 40
	format := "sha1"
	if len(anyID) > sha1Digits {
		format = "sha256"
	}
	return fmt.Sprintf(standInConfig, configValue(filepath.Join(w.commonDir(), "config")), configValue(w.Path), format)
}

func configValue(s string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace(s) + `"`
}

func (w Worktree) commonDir() string { return filepath.Dir(filepath.Dir(w.admin)) }

// notShared are the parts of a git directory that hold refs, or the state of the user's own checkout. So do names in capitals.
var notShared = []string{
	"refs", "packed-refs", "reftable", "logs", "config", "config.worktree", "index", "worktrees",
	"rebase-merge", "rebase-apply", "sequencer",
}

// linkShared links to all else: objects, hooks, and what tools such as LFS keep beside them.
func (w Worktree) linkShared(dir string) error {
	entries, err := os.ReadDir(w.commonDir())
	for _, entry := range entries {
		name := entry.Name()
		if name == strings.ToLower(name) && !slices.Contains(notShared, name) && !strings.HasSuffix(name, ".lock") {
			err = errors.Join(err, os.Symlink(filepath.Join(w.commonDir(), name), filepath.Join(dir, name)))
		}
	}
	for _, name := range []string{commitMessageFile, mergeMessageFile} {
		err = errors.Join(err, os.Symlink(filepath.Join(w.admin, name), filepath.Join(dir, name)))
	}
	return err
}
