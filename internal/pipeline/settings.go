package pipeline

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"twofold/internal/config"
	"twofold/internal/detect"
	"twofold/internal/fault"
	"twofold/internal/git"
	"twofold/internal/run"
	"twofold/internal/text"
)

// settings reads the configuration in the checkout. A queue reads it once, so that no task can change it for the next.
func (p Project) settings() (config.Config, error) {
	if p.shared.settings != nil {
		return *p.shared.settings, nil
	}
	checkout := os.DirFS(p.Repo.Path)
	settings, err := p.loadSettings(checkout, filepath.Join(p.Repo.Path, config.FileName))
	if err != nil {
		return settings, err
	}
	included, err := readOptional(checkout, ".worktreeinclude")
	for line := range strings.SplitSeq(included, "\n") {
		line = strings.TrimSpace(line)
		if line != "" && line[0] != '#' {
			settings.Copy = append(settings.Copy, line)
		}
	}
	return settings, err
}

// readOnlySettings are those of a --no-fix review, with nothing to execute.
func (p Project) readOnlySettings(ctx context.Context, trusted git.ID) (config.Config, error) {
	settings, err := p.loadSettings(p.Repo.Files(ctx, trusted), trusted.Short()+":"+config.FileName)
	settings.Checks = nil
	settings.Setup = nil
	settings.Copy = nil
	return settings, err
}

func (p Project) loadSettings(tree fs.FS, name string) (settings config.Config, err error) {
	sources := config.Sources{UserFile: p.UserFile, Explicit: p.ConfigFile, RepositoryName: name}
	if p.ConfigFile == "" {
		sources.Repository, err = readOptional(tree, config.FileName)
		if err != nil {
			return settings, err
		}
	}
	return config.Load(sources)
}

func (p Project) settingsOf(ctx context.Context, current run.Run) (config.Config, error) {
	if current.Subject() == run.ReadOnlyReview {
		return p.readOnlySettings(ctx, current.Trusted())
	}
	return p.settings()
}

func readOptional(tree fs.FS, name string) (content string, err error) {
	file, err := tree.Open(name)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	if err == nil {
		defer file.Close()
		content, err = text.Read(file, config.MaxBytes)
	}
	if err != nil {
		return "", fault.New(fault.Config, fmt.Sprintf("%s cannot be read: %v", name, err), "mend or remove it")
	}
	return content, nil
}

// detected is the change that gives a run the commands that it will have after some others.
func (p Project) detected(ctx context.Context, before run.Run, changes ...run.Change) (run.Change, error) {
	after, err := before.After(changes...)
	if err != nil {
		return nil, err
	}
	return detect.Commands(ctx, p.Repo.Dir, after)
}
