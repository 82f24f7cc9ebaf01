package main

import (
	"path/filepath"
	"testing"
	"time"

	"twofold/internal/config"
)

func TestFolderKeepsToOneSetup(t *testing.T) {
	file := filepath.Join(t.TempDir(), "setup.json")
	claim := func(binary string, alter func(*config.Config)) error {
		settings := config.Default()
		alter(&settings)
		return setupOfReviews(settings, nil, []byte(binary)).claim(file, "the cure")
	}
	same := func(*config.Config) {}
	if err := claim("old", same); err != nil {
		t.Fatal(err)
	}
	requireRefusal(t, claim("new", same), "binary: was", "the cure")
	requireRefusal(t, claim("old", func(c *config.Config) { c.Roles.Reviewers[1] = "codex:other" }), "second reviewer: was", "the cure")
	requireRefusal(t, claim("old", func(c *config.Config) { c.Agents["codex"] = config.Agent{Effort: "low"} }), "second reviewer: was", "the cure")
	requireRefusal(t, claim("old", func(c *config.Config) { c.FixMinor = true }), "setting fix_minor: was the default, is now true", "the cure")

	err := claim("old", func(c *config.Config) {
		c.CallTimeout.Duration = time.Hour
		c.Agents["judge"] = config.Agent{Kind: config.KindCommand}
	})
	if err != nil {
		t.Errorf("a longer time-out and a new judge are refused: %v", err)
	}
}
