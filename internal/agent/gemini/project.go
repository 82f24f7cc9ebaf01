package gemini

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"

	"twofold/internal/agent"
	"twofold/internal/agent/stream"
	"twofold/internal/fault"
)

// project is the user's checkout, as their own CLI would see it.
type project struct {
	cli        stream.CLI
	repository agent.Repository
	// isTrusted says that it would load more from there than a key.
	isTrusted bool
}

// versions leaves out the main worktree's file, which Gemini does not read from a linked one.
func (p project) versions(ctx context.Context, name string) ([]agent.SettingsFile, error) {
	files, err := p.repository.Settings(ctx, name)
	return slices.DeleteFunc(files, func(file agent.SettingsFile) bool { return file.IsOfMainWorktree }), err
}

func (u userSettings) trustFile() string {
	return cmp.Or(u.env["GEMINI_CLI_TRUSTED_FOLDERS_PATH"], filepath.Join(u.home, ".gemini", "trustedFolders.json"))
}

// trusts goes by the longest of the user's rules that covers the folder, as Gemini does.
func (u userSettings) trusts(dir string) (isTrusted bool, err error) {
	if forced := u.env["GEMINI_CLI_TRUST_WORKSPACE"]; forced == "true" || forced == "false" {
		return forced == "true", nil
	}
	if asks := u.Security.FolderTrust.Enabled; asks != nil && !*asks {
		return true, nil
	}
	var rules map[string]string
	content, err := readOptional(u.trustFile())
	if err = cmp.Or(err, decode(content, &rules)); err != nil {
		return false, err
	}
	longest := 0
	for path, level := range rules {
		covered := path
		if level == "TRUST_PARENT" {
			covered = filepath.Dir(path)
		}
		covered, _ = filepath.EvalSymlinks(covered) // A folder that is gone covers nothing.
		if inner, err := filepath.Rel(covered, dir); err == nil && filepath.IsLocal(inner) && len(path) > longest {
			longest = len(path)
			isTrusted = level != "DO_NOT_TRUST"
		}
	}
	return isTrusted, nil
}

func (p project) addSettings(ctx context.Context, user *userSettings) *fault.Error {
	if !p.isTrusted {
		return nil
	}
	files, err := p.versions(ctx, settingsName)
	if err != nil {
		return p.cli.Unreadable(settingsName, err)
	}
	for _, file := range files {
		var shared known
		if err := decode(file.Content, &shared); err != nil {
			return p.cli.Unreadable(file.Name, err)
		}
		chosen := shared.Security.Auth.SelectedType
		switch {
		case file.IsOwn:
			_ = user.adopt(file.Content) // It has just been decoded.
		case chosen != "" && chosen != user.login():
			return p.cli.Rerouted(file.Name, "security.auth.selectedType", "choose the same in ~/"+settingsName)
		default:
			user.restrict(shared)
		}
	}
	return nil
}

// restrict takes what a file that others write forbids.
func (u *userSettings) restrict(shared known) {
	u.Tools.Exclude = slices.Concat(u.Tools.Exclude, shared.Tools.Exclude, shared.Tools.Confirmed)
	u.Context.FileFiltering.IgnoreFiles = append(u.Context.FileFiltering.IgnoreFiles, shared.Context.FileFiltering.IgnoreFiles...)
	switch {
	case shared.Tools.Core == nil:
	case u.Tools.Core == nil:
		u.Tools.Core = shared.Tools.Core
	default:
		u.Tools.Core = slices.DeleteFunc(u.Tools.Core, func(tool string) bool { return !slices.Contains(shared.Tools.Core, tool) })
	}
}

// addIgnored takes the patterns from the user's side, so that a branch can neither drop one nor hide a file from its reviewers.
func (p project) addIgnored(ctx context.Context, user *userSettings) *fault.Error {
	filtering := user.Context.FileFiltering
	names := append([]string{ignoreName}, filtering.IgnoreFiles...)
	if filtering.GitIgnore == nil || *filtering.GitIgnore {
		names = slices.Insert(names, 0, ".gitignore")
	}
	for _, name := range names {
		files, err := p.versions(ctx, name)
		if err != nil {
			return p.cli.Unreadable(name, err)
		}
		for _, file := range files {
			user.ignored = append(user.ignored, file.Content)
		}
	}
	return nil
}
