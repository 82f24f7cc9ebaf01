package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"twofold/internal/config"
	"twofold/internal/fault"
	"twofold/internal/git"
	"twofold/internal/project"
	"twofold/internal/store"
	"twofold/internal/text"
)

// Flags are the settings given on the command line. Zero leaves a setting alone.
type Flags struct {
	Rounds, Jobs int
	Budget       float64
	KeepRounds   bool
}

func (f Flags) apply(run *store.Run) {
	given, settings := &run.Flags, &run.Config
	given.Rounds, given.Jobs, given.Budget = cmp.Or(f.Rounds, given.Rounds), cmp.Or(f.Jobs, given.Jobs), cmp.Or(f.Budget, given.Budget)
	settings.Rounds, settings.Jobs, settings.Budget = cmp.Or(given.Rounds, settings.Rounds), cmp.Or(given.Jobs, settings.Jobs), cmp.Or(given.Budget, settings.Budget)
	run.KeepRounds = run.KeepRounds || f.KeepRounds
}

// settings reads the configuration for work on a tree, in which checks that are not configured are detected.
func (p Project) settings(tree fs.FS) (config.Config, error) {
	checkout := os.DirFS(p.Repo.Path)
	settings, err := p.loadSettings(checkout, filepath.Join(p.Repo.Path, config.FileName))
	if err != nil {
		return settings, err
	}
	if settings.Checks == nil {
		detected := project.Detect(tree)
		if settings.Checks = detected.Checks; settings.Setup == nil {
			settings.Setup = detected.Setup
		}
	}
	included, err := readOptional(checkout, ".worktreeinclude")
	for line := range strings.SplitSeq(included, "\n") {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			settings.Copy = append(settings.Copy, line)
		}
	}
	return settings, err
}

// readOnlySettings are those of a --no-fix review, with nothing to execute.
func (p Project) readOnlySettings(ctx context.Context, trusted git.ID) (config.Config, error) {
	settings, err := p.loadSettings(p.Repo.Files(ctx, trusted), trusted.Short()+":"+config.FileName)
	settings.Checks, settings.Setup, settings.Copy = nil, nil, nil
	return settings, err
}

func (p Project) loadSettings(tree fs.FS, name string) (settings config.Config, err error) {
	sources := config.Sources{UserFile: p.UserFile, Explicit: p.ConfigFile, RepositoryName: name}
	if p.ConfigFile == "" {
		if sources.Repository, err = readOptional(tree, config.FileName); err != nil {
			return settings, err
		}
	}
	return config.Load(sources)
}

func (p Project) settingsOf(ctx context.Context, run *store.Run) (config.Config, error) {
	switch {
	case run.NoFix():
		return p.readOnlySettings(ctx, run.Trusted())
	case run.Target != nil:
		return p.settings(p.Repo.Files(ctx, run.Target.Snapshot))
	}
	return p.settings(p.Repo.Files(ctx, run.Base))
}

func readOptional(tree fs.FS, name string) (content string, err error) {
	file, err := tree.Open(name)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	} else if err == nil {
		defer file.Close()
		content, err = text.Read(file, config.MaxBytes)
	}
	if err != nil {
		return "", fault.New(fault.Config, fmt.Sprintf("%s cannot be read: %v", name, err), "mend or remove it")
	}
	return content, nil
}

// Init writes a config file from what is detected in the checkout. It never replaces one.
func (p Project) Init() (path string, detected project.Commands, err error) {
	path, detected = filepath.Join(p.Repo.Path, config.FileName), project.Detect(os.DirFS(p.Repo.Path))
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return "", detected, fault.New(fault.Usage, path+" already exists", "edit it, or remove it first")
	} else if err != nil {
		return "", detected, err
	}
	_, err = file.WriteString(config.Template(detected.Checks, detected.Setup))
	return path, detected, errors.Join(err, file.Close())
}
