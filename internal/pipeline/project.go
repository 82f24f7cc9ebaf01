// Package pipeline holds Twofold's use cases: it starts, drives, resumes and removes the runs of one repository.
package pipeline

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"

	"twofold/internal/config"
	"twofold/internal/event"
	"twofold/internal/fault"
	"twofold/internal/git"
	"twofold/internal/memory"
	"twofold/internal/safefile"
	"twofold/internal/store"
)

// Project is the user's checkout, and where Twofold keeps things for it.
type Project struct {
	Repo  git.Repo
	Store store.Store
	// UserFile and ConfigFile are the user's own settings and those that --config names.
	UserFile, ConfigFile string
	// StateHome holds worktrees, and CacheHome the agents' build caches.
	StateHome, CacheHome string
	// Emit takes the progress of a run.
	Emit event.Sink

	// shared is empty outside a queue.
	shared shared
}

// Open finds the project that holds dir.
func Open(ctx context.Context, dir, configFile string) (Project, error) {
	repo, err := git.Open(ctx, dir)
	return Project{
		Repo: repo, Store: store.In(repo.CommonDir), UserFile: config.UserFile(), ConfigFile: configFile, Emit: func(event.Event) {},
		StateHome: baseDir("XDG_STATE_HOME", ".local/state"), CacheHome: baseDir("XDG_CACHE_HOME", ".cache"),
	}, err
}

func baseDir(variable, underHome string) string {
	if dir := os.Getenv(variable); filepath.IsAbs(dir) {
		return dir
	}
	return filepath.Join(os.Getenv("HOME"), underHome)
}

// Memory is what the repository's earlier runs taught.
func (p Project) Memory() memory.File { return memory.Open(p.Store.Dir) }

// worktreeRoot must lie outside the checkout, which agents may not write and whose settings they must not inherit.
func (p Project) worktreeRoot() (string, error) {
	root, err := makeRealDir(filepath.Join(p.StateHome, "twofold", "worktrees"), "XDG_STATE_HOME")
	if err != nil {
		return "", err
	}
	if inside, _ := filepath.Rel(p.Repo.Path, root); filepath.IsLocal(inside) {
		return "", fault.New(fault.Environment, "worktrees would be made in "+root+", inside the repository", "set XDG_STATE_HOME to a directory outside it")
	}
	return root, nil
}

// cacheDir is shared by the repository's runs, so that only the first one builds from nothing.
func (p Project) cacheDir() (string, error) {
	root, err := makeRealDir(filepath.Join(p.CacheHome, "twofold"), "XDG_CACHE_HOME")
	return filepath.Join(root, fmt.Sprintf("build-%.6x", sha256.Sum256([]byte(p.Repo.CommonDir)))), err
}

// makeRealDir returns the directory without symbolic links, which sandboxes do not follow.
func makeRealDir(dir, variable string) (string, error) {
	cure := "set " + variable + " to a directory that you can write"
	if !filepath.IsAbs(dir) {
		return "", fault.New(fault.Environment, "neither HOME nor "+variable+" is set", cure)
	}
	if err := os.MkdirAll(dir, safefile.DirMode); err != nil {
		return "", fault.New(fault.Environment, err.Error(), cure)
	}
	return filepath.EvalSymlinks(dir)
}
