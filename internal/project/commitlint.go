package project

import (
	"encoding/json"
	"io/fs"
	"strings"
)

// UsesCommitlint says whether a project has settings for commitlint, which may run in its CI and in no hook.
func UsesCommitlint(tree fs.FS) bool {
	for _, dir := range []string{".", ".config", ".github"} {
		entries, _ := fs.ReadDir(tree, dir)
		for _, entry := range entries {
			name := strings.TrimPrefix(entry.Name(), ".")
			if strings.HasPrefix(name, "commitlintrc") || strings.HasPrefix(name, "commitlint.config.") {
				return true
			}
		}
	}
	var manifest struct {
		Commitlint json.RawMessage `json:"commitlint"`
	}
	content, _ := fs.ReadFile(tree, "package.json")
	return json.Unmarshal(content, &manifest) == nil && manifest.Commitlint != nil
}
