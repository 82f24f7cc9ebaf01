package codex

import (
	"context"
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"twofold/internal/agent/stream"
	"twofold/internal/fault"
)

// listServers names the user's MCP servers. Each would start in the worktree, unconfined,
// and they can be switched off only by name.
func (a *Agent) listServers(ctx context.Context, env stream.Env, fail stream.Failures) ([]string, error) {
	args := slices.Concat(overrides(extensionsOff...), configFlags(a.settings.Args), []string{"mcp", "list", "--json"})
	reply, err := a.cli.Query(ctx, env, args...)
	var servers []struct{ Name string }
	if err == nil && reply.Code == 0 {
		err = json.Unmarshal([]byte(reply.Stdout), &servers)
	}
	if err != nil || reply.Code != 0 {
		return nil, fail.Fatal(fault.Environment, "cannot list its MCP servers, which Twofold must switch off",
			stream.Complaint(reply, err), "correct its config.toml until `codex mcp list` works")
	}
	names := make([]string, len(servers))
	for i, server := range servers {
		names[i] = server.Name
	}
	return names, nil
}

func (c *call) serversOff() string {
	entries := make([]string, len(c.servers))
	for i, name := range c.servers {
		entries[i] = entry(name, "{enabled=false}")
	}
	return "mcp_servers=" + table(entries...)
}

// skillsOff names the worktree's skills, since a $name anywhere in a diff would load one.
func (c *call) skillsOff() string {
	var entries []string
	for _, root := range []string{".agents/skills", ".codex/skills"} {
		for _, path := range skillFiles(filepath.Join(c.Dir, root), map[string]bool{}) {
			entries = append(entries, table(entry("path", quote(path)), "enabled=false"))
		}
	}
	return "skills.config=" + array(entries...)
}

// maxSkillDirs bounds the search, which follows links as Codex does.
const maxSkillDirs = 2000

func skillFiles(dir string, visited map[string]bool) (paths []string) {
	dir, err := filepath.EvalSymlinks(dir)
	if err != nil || visited[dir] || len(visited) >= maxSkillDirs {
		return nil
	}
	visited[dir] = true
	entries, _ := os.ReadDir(dir) // Codex cannot load what cannot be read.
	for _, item := range entries {
		path := filepath.Join(dir, item.Name())
		if item.Name() == "SKILL.md" {
			paths = append(paths, path)
		} else if item.IsDir() || item.Type() == fs.ModeSymlink {
			paths = append(paths, skillFiles(path, visited)...)
		}
	}
	return paths
}
