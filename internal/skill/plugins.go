package skill

import (
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/pelletier/go-toml/v2"
)

const maxSettingsBytes = 4 << 20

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
	s.readSettings(below(s.ClaudeHome, "plugins/installed_plugins.json"), func(raw []byte) error { return json.Unmarshal(raw, &record) })
	if len(record.Plugins) == 0 {
		return nil
	}
	var settings struct {
		Enabled map[string]json.RawMessage `json:"enabledPlugins"`
	}
	for _, path := range []string{
		below(s.ClaudeHome, "settings.json"), below(s.Checkout, ".claude/settings.json"), below(s.Checkout, ".claude/settings.local.json"),
	} {
		s.readSettings(path, func(raw []byte) error { return json.Unmarshal(raw, &settings) })
	}
	var shelves []shelf
	for _, id := range slices.Sorted(maps.Keys(record.Plugins)) {
		name, _, _ := strings.Cut(id, "@")
		for _, install := range record.Plugins[id] {
			if string(settings.Enabled[id]) != "false" && (install.ProjectPath == "" || inside(s.Checkout, install.ProjectPath)) {
				shelves = append(shelves, shelf{dir: below(install.InstallPath, "skills"), tier: Plugin, plugin: name})
			}
		}
	}
	return shelves
}

// codexPlugins reads plugins/cache/MARKETPLACE/PLUGIN/VERSION.
func (s *search) codexPlugins() []shelf {
	cache := below(s.CodexHome, "plugins/cache")
	marketplaces := s.subdirs(cache)
	if len(marketplaces) == 0 {
		return nil
	}
	var settings struct {
		Plugins map[string]struct {
			Enabled *bool `toml:"enabled"`
		} `toml:"plugins"`
	}
	s.readSettings(below(s.CodexHome, "config.toml"), func(raw []byte) error { return toml.Unmarshal(raw, &settings) })
	var shelves []shelf
	for _, marketplace := range marketplaces {
		for _, plugin := range s.subdirs(marketplace) {
			name := filepath.Base(plugin)
			if enabled := settings.Plugins[name+"@"+filepath.Base(marketplace)].Enabled; enabled == nil || *enabled {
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

func (s *search) readSettings(path string, decode func([]byte) error) {
	content, err := readRegular(path, maxSettingsBytes)
	if err == nil {
		err = decode([]byte(content))
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		s.warn(path, err)
	}
}
