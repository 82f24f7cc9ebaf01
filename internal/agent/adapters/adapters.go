// Package adapters is the one place that knows which adapter drives which kind of agent.
package adapters

import (
	"twofold/internal/agent"
	"twofold/internal/agent/claude"
	"twofold/internal/agent/codex"
	"twofold/internal/agent/command"
	"twofold/internal/agent/gemini"
	"twofold/internal/config"
)

// For makes every agent of the settings, by name. It starts no program.
func For(settings config.Config) map[string]agent.Agent {
	agents := map[string]agent.Agent{}
	for name, one := range settings.Agents {
		switch one.Kind {
		case config.KindClaude:
			agents[name] = claude.New(name, one, settings.Sandbox)
		case config.KindCodex:
			agents[name] = codex.New(name, one, settings.Sandbox)
		case config.KindGemini:
			agents[name] = gemini.New(name, one, settings.Sandbox)
		case config.KindCommand:
			agents[name] = command.New(name, one, settings.Sandbox)
		}
	}
	return agents
}
