package skill

import (
	"cmp"
	"os"
	"path/filepath"
)

// Places says where to look. An empty path is not searched.
type Places struct {
	// Checkout is the user's own, never a worktree: agents write those.
	Checkout              string
	Home                  string
	ClaudeHome, CodexHome string
	Builtin               bool
}

// PlacesFor gives the places that Claude Code and Codex use for this user and checkout.
func PlacesFor(checkout string, builtin bool) Places {
	home, _ := os.UserHomeDir() // without one, the user has no skills
	return Places{
		Checkout:   checkout,
		Home:       home,
		ClaudeHome: cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), below(home, ".claude")),
		CodexHome:  cmp.Or(os.Getenv("CODEX_HOME"), below(home, ".codex")),
		Builtin:    builtin,
	}
}

// shelf is a directory of skills.
type shelf struct {
	dir    string
	tier   Tier
	plugin string
}

func (p Places) ownShelves() []shelf {
	return []shelf{
		{dir: below(p.Checkout, ".claude/skills"), tier: Project},
		{dir: below(p.Checkout, ".agents/skills"), tier: Project},
		{dir: below(p.Checkout, ".codex/skills"), tier: Project},
		{dir: below(p.ClaudeHome, "skills"), tier: User},
		{dir: below(p.Home, ".agents/skills"), tier: User},
		{dir: below(p.CodexHome, "skills"), tier: User},
	}
}

// below keeps a missing parent from turning into the working directory.
func below(parent, name string) string {
	if parent == "" {
		return ""
	}
	return filepath.Join(parent, name)
}
