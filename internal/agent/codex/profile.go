package codex

import (
	"cmp"
	"maps"
	"path"
	"path/filepath"
	"strings"

	"twofold/internal/agent"
)

// grant is what a profile lets commands do with a path or a host.
type grant string

const (
	read  grant = "read"
	write grant = "write"
	deny  grant = "deny"
	allow grant = "allow"
)

// grants is by path, or by host.
type grants map[string]grant

func (g grants) over(below grants) grants {
	merged := grants{}
	maps.Copy(merged, below)
	maps.Copy(merged, g)
	return merged
}

// everything and workspace are Codex's names for "/" and for the working directory.
const (
	everything = ":root"
	workspace  = ":workspace_roots"
)

// profile is one of the user's [permissions.NAME] tables.
type profile struct {
	Extends string `toml:"extends"`
	// Written gives a path a grant, or a table of grants for the paths below it. TOML has no one type for both.
	Written map[string]any `toml:"filesystem"`
	Network struct {
		Domains grants `toml:"domains"`
	} `toml:"network"`

	// paths is Written made flat, with the layers below.
	paths grants
}

func flatten(parent string, written map[string]any, into grants) {
	for name, value := range written {
		switch value := value.(type) {
		case string:
			into[path.Join(parent, name)] = grant(value)
		case map[string]any:
			flatten(name, value, into)
		}
	}
}

func (p profile) over(below profile) profile {
	p.Extends = cmp.Or(p.Extends, below.Extends)
	p.Network.Domains = p.Network.Domains.over(below.Network.Domains)
	p.paths = p.paths.over(below.paths)
	return p
}

func overlayProfiles(below, layer map[string]profile) map[string]profile {
	merged := map[string]profile{}
	maps.Copy(merged, below)
	for name, one := range layer {
		one.paths = grants{}
		flatten("", one.Written, one.paths)
		merged[name] = one.over(below[name])
	}
	return merged
}

// ownProfile is the profile of the user's own commands, with all that it extends. Codex's built-in ones read everything.
func (u userConfig) ownProfile() (own profile) {
	name := u.Profile
	// The count ends a cycle, which Codex refuses.
	for range len(u.Profiles) + 1 {
		next, isDefined := u.Profiles[name]
		if !isDefined {
			return own.over(profile{paths: grants{everything: read}})
		}
		own = own.over(next)
		if name = next.Extends; name == "" {
			break
		}
	}
	return own
}

// readable is what the user's own profile lets commands read, and what it keeps from them. It lets them write nothing.
func (u userConfig) readable(request agent.Request) grants {
	paths := grants{}
	for name, granted := range u.ownProfile().paths {
		inner, isInWorkspace := strings.CutPrefix(name, workspace)
		switch {
		case isInWorkspace && granted == write:
			continue // The call's access decides that.
		case isInWorkspace:
			name = filepath.Join(request.Repository.Checkout, inner)
		case name == "~" || strings.HasPrefix(name, "~/"):
			name = filepath.Join(u.userHome, name[1:])
		}
		if granted == write {
			paths[name] = read
			continue
		}
		for _, twin := range request.Twins(name) {
			paths[twin] = granted
		}
	}
	return paths
}

// deniedHosts are refused even if `network` lists them.
func (u userConfig) deniedHosts() grants {
	hosts := u.ownProfile().Network.Domains.over(nil)
	maps.DeleteFunc(hosts, func(_ string, granted grant) bool { return granted == allow })
	return hosts
}
