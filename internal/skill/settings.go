package skill

import (
	"encoding/json"
	"errors"
	"io/fs"
	"path/filepath"

	"github.com/pelletier/go-toml/v2"
)

const maxSettingsBytes = 4 << 20

// claudeSettings is what Claude Code's settings say of skills.
type claudeSettings struct {
	EnabledPlugins map[string]json.RawMessage `json:"enabledPlugins"`
	SkillOverrides map[string]string          `json:"skillOverrides"`
}

// codexSettings is what Codex's config.toml says of skills.
type codexSettings struct {
	Plugins map[string]codexSwitch `toml:"plugins"`
	Skills  struct {
		Config []codexSwitch `toml:"config"`
	} `toml:"skills"`
}

type codexSwitch struct {
	Name    string `toml:"name"`
	Path    string `toml:"path"`
	Enabled *bool  `toml:"enabled"`
}

func (c codexSwitch) isOff() bool { return c.Enabled != nil && !*c.Enabled }

func (s *search) readSettings() {
	for _, path := range []string{
		below(s.ClaudeHome, "settings.json"), below(s.Checkout, ".claude/settings.json"), below(s.Checkout, ".claude/settings.local.json"),
	} {
		s.decodeFile(path, func(raw []byte) error { return json.Unmarshal(raw, &s.claude) })
	}
	s.decodeFile(below(s.CodexHome, "config.toml"), func(raw []byte) error { return toml.Unmarshal(raw, &s.codex) })
}

// useOf is how a skill may be used, once the CLIs' settings have had their say.
func (s *search) useOf(skill Skill) Use {
	for _, one := range s.codex.Skills.Config {
		isAtPath := filepath.IsAbs(one.Path) && inside(one.Path, skill.Dir)
		if one.isOff() && (one.Name == skill.Name || isAtPath) {
			return Off
		}
	}
	switch s.claude.SkillOverrides[skill.Name] {
	case "off":
		return Off
	case "user-invocable-only":
		return OnlyIfNamed
	}
	return skill.Use
}

func (s *search) decodeFile(path string, decode func([]byte) error) {
	content, err := readRegular(path, maxSettingsBytes)
	if err == nil {
		err = decode([]byte(content))
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		s.warn(path, err)
	}
}
