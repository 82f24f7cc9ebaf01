package calls

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"twofold/internal/agent"
	"twofold/internal/git"
	"twofold/internal/target"
	"twofold/internal/text"
)

const maxSettingsBytes = 4 << 20

// RepositoryOf is what agents are told of the user's repository. base is the last commit that the work under way has not written.
func RepositoryOf(repo git.Repo, base git.ID) agent.Repository {
	return agent.Repository{Checkout: repo.Path, GitDir: repo.CommonDir, FindSettings: settingsFinder{repo: repo, base: base}.find}
}

type settingsFinder struct {
	repo git.Repo
	base git.ID
}

func (f settingsFinder) find(ctx context.Context, name string) (files []agent.SettingsFile, err error) {
	if !filepath.IsLocal(name) {
		return nil, nil
	}
	// A branch may have left the default one before the project had its settings, and chooses where it does.
	tip, err := target.DefaultTip(ctx, f.repo)
	if err != nil {
		return nil, err
	}
	for _, commit := range slices.Compact([]git.ID{tip, f.base}) {
		if content := f.committed(ctx, commit, name); content != "" {
			files = append(files, agent.SettingsFile{Name: name, Content: content})
		}
	}
	if main := filepath.Dir(f.repo.CommonDir); filepath.Base(f.repo.CommonDir) == ".git" && main != f.repo.Path {
		file, err := onDisk(ctx, git.Dir{Path: main}, name)
		if err != nil {
			return nil, err
		}
		if file.IsOwn {
			file.IsOfMainWorktree = true
			files = append(files, file)
		}
	}
	file, err := onDisk(ctx, f.repo.Dir, name)
	// What is committed in the checkout may be the branch's. What the user has not committed is not.
	if file.IsOwn || file.Content != "" && f.repo.IsUncommitted(ctx, name) {
		files = append(files, file)
	}
	return files, errors.Join(err, ctx.Err())
}

// committed is empty for a file that the commit lacks, or that is no text.
func (f settingsFinder) committed(ctx context.Context, commit git.ID, name string) string {
	if commit == "" {
		return ""
	}
	file, err := f.repo.Files(ctx, commit).Open(name)
	if err != nil {
		return ""
	}
	defer file.Close()
	content, _ := text.Read(file, maxSettingsBytes)
	return content
}

// onDisk fails only for a file of the user's own: a branch must not be able to stop its review with one that cannot be read.
func onDisk(ctx context.Context, checkout git.Dir, name string) (file agent.SettingsFile, err error) {
	file.Name = filepath.Join(checkout.Path, name)
	if info, missing := os.Stat(file.Name); missing != nil || !info.Mode().IsRegular() {
		return file, nil //nolint:nilerr // There is no such file.
	}
	if file.IsOwn, err = checkout.IsIgnoredWhole(ctx, name); err != nil {
		return file, err
	}
	file.Content, err = text.ReadFile(file.Name, maxSettingsBytes)
	if !file.IsOwn {
		return file, nil
	}
	return file, err
}
