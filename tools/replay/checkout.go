package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"twofold/internal/fault"
	"twofold/internal/git"
	"twofold/internal/proc"
	"twofold/internal/safefile"
)

// source is the pattern of the URLs or folders that commits are fetched from.
type source string

func (s source) isFolder() bool {
	beforeSlash, _, _ := strings.Cut(string(s), "/")
	return !strings.Contains(beforeSlash, ":")
}

func (s source) of(repo string) string {
	owner, name, _ := strings.Cut(repo, "/")
	return strings.NewReplacer("{repo}", repo, "{owner}", owner, "{name}", name).Replace(string(s))
}

// ensureCheckout makes dir a repository that holds a commit and its parent, and no trace of where they came from.
// The commit is checked out. The parent is the default branch, which is where Twofold reads the project's rules.
func ensureCheckout(ctx context.Context, dir, from string, id git.ID) error {
	if _, err := os.Stat(dir); err == nil {
		return nil
	}
	// Only a whole checkout gets the name, so a killed fetch is never reviewed.
	draft := dir + ".draft"
	if err := errors.Join(git.RemoveTree(draft), os.MkdirAll(draft, safefile.DirMode)); err != nil {
		return err
	}
	if _, err := runGit(ctx, draft, "init", "--quiet", "--template=", "--initial-branch=main"); err != nil {
		return err
	}
	_, err := runGit(ctx, draft, "fetch", "--quiet", "--depth=2", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules", "--", from, string(id))
	if err != nil {
		return fault.New(fault.Git, err.Error(), "check that -source leads to a repository with this commit")
	}
	parent, err := git.Dir{Path: draft}.FirstParent(ctx, id)
	if err != nil {
		return err
	}
	if parent == "" {
		return fault.New(fault.Git, "the commit has no parent", "take it out of the set")
	}
	if _, err := runGit(ctx, draft, "checkout", "--quiet", "--detach", string(id)); err != nil {
		return err
	}
	if _, err := runGit(ctx, draft, "update-ref", "refs/heads/main", string(parent)); err != nil {
		return fault.New(fault.Git, "the source lacks the commit's parent: "+err.Error(), "deepen that clone with `git fetch --unshallow`")
	}
	return os.Rename(draft, dir)
}

// runGit is for the few commands that Twofold never needs, and internal/git therefore lacks.
func runGit(ctx context.Context, dir string, args ...string) (string, error) {
	program := []string{"git", "-c", "core.hooksPath=/dev/null", "-c", "core.fsmonitor=false", "-c", "maintenance.auto=false", "-c", "gc.auto=0"}
	var output strings.Builder
	exit, err := proc.Run(ctx, proc.Spec{
		Argv: slices.Concat(program, args), Dir: dir, Stdout: &output,
		Env: append(proc.Environ(), "GIT_TERMINAL_PROMPT=0", "GIT_LFS_SKIP_SMUDGE=1"),
	})
	if err != nil {
		return "", err
	}
	if exit.Code != 0 {
		message := fmt.Sprintf("git %s failed: %s", args[0], strings.TrimSpace(exit.Stderr))
		return "", fault.New(fault.Git, message, "mend what git objects to")
	}
	return output.String(), nil
}
