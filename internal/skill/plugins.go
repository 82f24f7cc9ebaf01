package skill

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

type claudeInstall struct {
	InstallPath string `json:"installPath"`
	// ProjectPath is set for a plugin that was installed for one project.
	ProjectPath string `json:"projectPath"`
}

// claudePlugins goes by Claude Code's record, since its cache also holds old versions and removed plugins.
func (s *search) claudePlugins() []shelf {
	var record struct {
		Plugins map[string][]claudeInstall `json:"plugins"`
	}
	s.decodeFile(below(s.ClaudeHome, "plugins/installed_plugins.json"), func(raw []byte) error { return json.Unmarshal(raw, &record) })
	var shelves []shelf
	for _, id := range slices.Sorted(maps.Keys(record.Plugins)) {
		name, _, _ := strings.Cut(id, "@")
		for _, install := range record.Plugins[id] {
			if string(s.claude.EnabledPlugins[id]) != "false" && (install.ProjectPath == "" || inside(s.Checkout, install.ProjectPath)) {
				shelves = append(shelves, shelf{dir: below(install.InstallPath, "skills"), tier: Plugin, plugin: name})
			}
		}
	}
	return shelves
}

// codexPlugins reads plugins/cache/MARKETPLACE/PLUGIN/VERSION.
func (s *search) codexPlugins() []shelf {
	var shelves []shelf
	for _, marketplace := range s.subdirs(below(s.CodexHome, "plugins/cache")) {
		for _, plugin := range s.subdirs(marketplace) {
			name := filepath.Base(plugin)
			if !s.codex.Plugins[name+"@"+filepath.Base(marketplace)].isOff() {
				shelves = append(shelves, shelf{dir: below(newest(s.subdirs(plugin)), "skills"), tier: Plugin, plugin: name})
			}
		}
	}
	return shelves
}

// newest goes by time, since a version may be a commit's hash.
func newest(dirs []string) (found string) {
	var latest time.Time
	for _, dir := range dirs {
		if info, err := os.Stat(dir); err == nil && !info.ModTime().Before(latest) {
			found = dir
			latest = info.ModTime()
		}
	}
	return found
}
