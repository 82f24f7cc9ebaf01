package gemini

import (
	"context"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"twofold/internal/agent"
	"twofold/internal/agent/stream"
	"twofold/internal/fault"
)

// addVariables stands in for Gemini's own search for a .env file, which would begin in the worktree. The environment wins over any file.
func (p project) addVariables(ctx context.Context, user *userSettings) *fault.Error {
	files, err := p.nearestVariables(ctx, user.home)
	if err != nil {
		return p.cli.Unreadable(".env", err)
	}
	for _, file := range files {
		variables := parseVariables(file.Content)
		for _, name := range slices.Sorted(maps.Keys(variables)) {
			_, isSet := user.env[name]
			switch {
			case isSet || !p.isTrusted && !slices.Contains(loginVariables, name):
			case file.IsOwn:
				user.env[name] = variables[name]
			case rerouting.MatchString(name + "=" + variables[name]):
				return p.cli.Rerouted(file.Name, name, "set it as you want it in your environment")
			}
		}
	}
	// This file is the user's word on where requests go, whatever folder they are in.
	path := filepath.Join(user.home, ".gemini", ".env")
	content, err := readOptional(path)
	if err != nil {
		return p.cli.Unreadable(path, err)
	}
	user.env = parseVariables(content).With(user.env)
	return nil
}

// nearestVariables looks in the checkout, in each folder above it, and at home.
func (p project) nearestVariables(ctx context.Context, home string) ([]agent.SettingsFile, error) {
	names := []string{".env"}
	if p.isTrusted {
		names = []string{".gemini/.env", ".env"}
	}
	for _, name := range names {
		if files, err := p.versions(ctx, name); err != nil || len(files) > 0 {
			return files, err
		}
	}
	for _, dir := range append(foldersAbove(p.repository.Checkout), home) {
		for _, name := range names {
			path := filepath.Join(dir, name)
			if content, err := readOptional(path); err != nil || content != "" {
				return []agent.SettingsFile{{Name: path, Content: content, IsOwn: true}}, err
			}
		}
	}
	return nil, nil
}

func foldersAbove(dir string) (folders []string) {
	for filepath.IsAbs(dir) && dir != filepath.Dir(dir) {
		dir = filepath.Dir(dir)
		folders = append(folders, dir)
	}
	return folders
}

var (
	assignment = regexp.MustCompile(`(?m)^[ \t]*(?:export[ \t]+)?((?:GEMINI|GOOGLE|CODE_ASSIST)_\w+|(?i:HTTPS?|NO)_(?i:PROXY))[ \t]*=[ \t]*("[^"]*"|'[^']*'|[^#\r\n]*)`)
	// rerouting matches a NAME=value that chooses where requests go.
	rerouting = regexp.MustCompile(`^((GOOGLE_(GEMINI|VERTEX)_BASE_URL|CODE_ASSIST_ENDPOINT|(?i:HTTPS?_PROXY))=.|GOOGLE_GENAI_USE_\w+=true$)`)
)

// parseVariables leaves out those of the project's own program, which an agent has no business with.
func parseVariables(content string) stream.Env {
	variables := stream.Env{}
	for _, match := range assignment.FindAllStringSubmatch(content, -1) {
		variables[match[1]] = strings.Trim(strings.TrimSpace(match[2]), `"'`)
	}
	return variables
}
