package git

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// submodule is one that the index has. key begins its settings, as in "submodule.NAME".
type submodule struct{ key, path string }

// Submodule is the checkout of the submodule at a path.
func (w Worktree) Submodule(path string) Worktree {
	return Worktree{Dir: w.at(filepath.Join(w.Path, path))}
}

// HasSubmodules says whether the checked-out commit lists any.
func (w Worktree) HasSubmodules() bool {
	_, err := os.Stat(filepath.Join(w.Path, ".gitmodules"))
	return !errors.Is(err, fs.ErrNotExist)
}

func (w Worktree) submodules(ctx context.Context) (found []submodule, err error) {
	if !w.HasSubmodules() {
		return nil, nil
	}
	entries, err := w.fields(ctx, question("config", "-z", "--file", ".gitmodules", "--get-regexp", `^submodule\..*\.path$`))
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		key, path, _ := strings.Cut(entry, "\n")
		if !filepath.IsLocal(path) {
			continue
		}
		// .gitmodules often still lists a submodule that was removed.
		staged, err := w.line(ctx, command("ls-files", "--stage", "--", path))
		if err != nil {
			return nil, err
		}
		if strings.HasPrefix(staged, string(SubmoduleMode)) {
			found = append(found, submodule{key: strings.TrimSuffix(key, ".path"), path: filepath.Clean(path)})
		}
	}
	return found, nil
}

// InitSubmodules checks the submodules out, from the user's own copies where they have them.
func (w Worktree) InitSubmodules(ctx context.Context, checkout string) error {
	submodules, err := w.submodules(ctx)
	if err != nil {
		return err
	}
	for _, one := range submodules {
		update := command("submodule", "update", "--quiet", "--checkout", "--force", "--", one.path)
		update.settings = []string{one.key + ".active=true"} // --init would write that in the user's config.
		own := filepath.Join(checkout, one.path)
		if _, err := os.Stat(filepath.Join(own, ".git")); err == nil {
			update.settings = append(update.settings, one.key+".url="+own, "protocol.file.allow=always")
		}
		if _, _, err := w.do(ctx, update); err != nil {
			return err
		}
		if err := w.Submodule(one.path).InitSubmodules(ctx, own); err != nil {
			return err
		}
	}
	return nil
}

// WriteSubmodulePatch writes how the tracked files of an edited submodule differ from its recorded commit, with paths from this worktree.
func (w Worktree) WriteSubmodulePatch(ctx context.Context, patch io.Writer, edit Edit) error {
	args := []string{
		"diff", "--binary", "--no-ext-diff", "--no-textconv", "--submodule=diff",
		"--src-prefix=a/" + edit.Path + "/", "--dst-prefix=b/" + edit.Path + "/", string(edit.Submodule), "--",
	}
	_, _, err := w.Submodule(edit.Path).do(ctx, call{args: args, stdout: patch})
	return err
}

// ResetSubmodule puts an edited submodule back at its recorded commit.
func (w Worktree) ResetSubmodule(ctx context.Context, edit Edit) error {
	return w.Submodule(edit.Path).run(ctx, "checkout", "--quiet", "--force", "--detach", "--recurse-submodules", string(edit.Submodule))
}

// HasOwnCommits says that an edited submodule is at a commit which nobody else has.
func (w Worktree) HasOwnCommits(ctx context.Context, edit Edit) (bool, error) {
	own, err := w.Submodule(edit.Path).line(ctx, command("rev-list", "-1", "HEAD", "--not", "--remotes", "--tags", string(edit.Submodule), "--"))
	return own != "", err
}
