package codex

import (
	"maps"
	"os"
	"path/filepath"
	"slices"

	"twofold/internal/agent"
)

func (c *call) sandboxArguments() []string {
	if !c.confined {
		return []string{"--sandbox", "danger-full-access"}
	}
	var hosts grants
	if c.Access >= agent.Run && c.abilities.hasProxy {
		hosts = c.hosts()
	}
	args := overrides(permissions(c.paths(), hosts)...)
	if c.user.hasBans {
		return args
	}
	return append(args, "--ignore-rules")
}

func (c *call) paths() grants {
	paths := c.user.readable(c.Request)
	for _, dir := range append([]string{c.Dir, c.Repository.GitDir}, c.ReadDirs...) {
		if _, isNamed := paths[dir]; !isNamed && paths[everything] != read {
			paths[dir] = read
		}
	}
	if c.Access >= agent.Run {
		paths[c.tempDir()] = write
		paths[c.Cache.Dir] = write
	}
	if c.Access == agent.Write {
		paths[c.Dir] = write
	}
	if login := filepath.Join(c.user.home, "auth.json"); exists(login) {
		paths[login] = deny
	}
	if c.user.hasBans {
		// A rule that allows a command runs it outside the sandbox, unless the profile denies some path.
		paths[c.deniedDir()] = deny
	}
	delete(paths, "")
	return paths
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// hosts is never nil. With none listed, a command can listen on loopback and has no way out.
func (c *call) hosts() grants {
	listed := grants{}
	for _, host := range c.Network {
		listed[host.Name()] = allow
	}
	return c.user.deniedHosts().over(listed)
}

// permissions makes a profile of Twofold's own the one in force, whatever mode the user has. With nil hosts there is no network.
func permissions(paths, hosts grants) []string {
	const name = "twofold-call"
	settings := []string{"default_permissions=" + quote(name), "permissions." + name + ".filesystem=" + paths.table()}
	if hosts == nil {
		return settings
	}
	// Without the proxy, this would open the whole network. Local binding keeps a command's own servers from going through it.
	network := table("enabled=true", "allow_local_binding=true", "domains="+hosts.table())
	return append(settings, "features.network_proxy=true", "permissions."+name+".network="+network)
}

func (g grants) table() string {
	var entries []string
	for _, name := range slices.Sorted(maps.Keys(g)) {
		entries = append(entries, entry(name, quote(string(g[name]))))
	}
	return table(entries...)
}
