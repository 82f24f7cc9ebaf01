// Package demo is a sample repository, and the scripted agents that take one task through it.
package demo

import (
	"context"
	"embed"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/pelletier/go-toml/v2"

	"twofold/internal/config"
	"twofold/internal/git"
	"twofold/internal/pipeline"
	"twofold/internal/safefile"
)

// Task is what the demo's run is asked to do.
const Task = "Add a bulk discount and a shipping fee\n\nOrders of 10 items or more get 10% off. Shipping costs 4.95, and is free from 50.00."

// FollowUp is what its user says on reading the coder's assumption.
const FollowUp = "An empty cart must pay no shipping"

// AgentCommand is the hidden command by which Twofold is its own scripted agent.
const AgentCommand = "demo-agent"

// sample holds the first commit, and the files that each scripted agent writes.
//
//go:embed sample
var sample embed.FS

// Prepare makes the sample repository in a new temporary directory, which also holds all that the run stores.
func Prepare(ctx context.Context, pace time.Duration) (none pipeline.Project, err error) {
	if _, err := git.Version(ctx); err != nil {
		return none, err
	}
	root, err := os.MkdirTemp("", "twofold-demo-")
	if err != nil {
		return none, err
	}
	checkout := filepath.Join(root, "shop")
	configFile := filepath.Join(root, "scripted.toml")
	if err := makeRepository(ctx, checkout); err != nil {
		return none, err
	}
	if err := writeConfig(configFile, pace); err != nil {
		return none, err
	}
	project, err := pipeline.Open(ctx, checkout, configFile)
	project.UserFile = ""
	project.StateHome = root
	project.CacheHome = root
	return project, err
}

func makeRepository(ctx context.Context, dir string) error {
	files, err := copySample("base", dir)
	if err != nil {
		return err
	}
	repo, err := git.Init(ctx, dir, [][2]string{
		{"user.name", "Twofold demo"}, {"user.email", "demo@localhost"},
		{"commit.gpgSign", "false"}, {"core.hooksPath", os.DevNull}, {"core.autocrlf", "false"},
	})
	if err != nil {
		return err
	}
	own := repo.Worktree(dir)
	if _, err := own.Stage(ctx, files); err != nil {
		return err
	}
	_, err = own.Commit(ctx, "Add the cart", git.Authority{Patience: time.Minute})
	return err
}

func writeConfig(path string, pace time.Duration) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	type scripted struct {
		Kind    config.AgentKind `toml:"kind"`
		Command []string         `toml:"command"`
	}
	agent := scripted{Kind: config.KindCommand, Command: []string{self, AgentCommand, "--pace", pace.String()}}
	encoded, err := toml.Marshal(struct {
		Checks []string            `toml:"checks"`
		Roles  config.Roles        `toml:"roles"`
		Agents map[string]scripted `toml:"agents"`
	}{
		Checks: []string{"sh check.sh"},
		Roles:  config.Roles{Planner: "script-a", Coder: "script-a", QA: "script-a", Fixer: "script-a", Reviewers: []config.Seat{"script-a", "script-b"}},
		Agents: map[string]scripted{"script-a": agent, "script-b": agent},
	})
	if err != nil {
		return err
	}
	return safefile.Write(path, encoded)
}

// copySample writes one part of the sample over dir, and returns its files.
func copySample(part, dir string) (files []string, err error) {
	tree, err := fs.Sub(sample, "sample/"+part)
	if err != nil {
		return nil, err
	}
	err = fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.IsDir() {
			return os.MkdirAll(filepath.Join(dir, name), 0o777)
		}
		content, err := fs.ReadFile(tree, name)
		if err != nil {
			return err
		}
		files = append(files, name)
		return os.WriteFile(filepath.Join(dir, name), content, 0o666)
	})
	return files, err
}
