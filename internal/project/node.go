package project

import (
	"encoding/json"
	"io/fs"
	"regexp"
	"strings"
)

type packageJSON struct {
	Scripts         map[string]json.RawMessage `json:"scripts"`
	PackageManager  string                     `json:"packageManager"`
	Dependencies    map[string]json.RawMessage `json:"dependencies"`
	DevDependencies map[string]json.RawMessage `json:"devDependencies"`
	Workspaces      json.RawMessage            `json:"workspaces"`
}

type packageManager struct {
	name      string
	lockFiles []string
	// Neither install may write a lock file.
	locked, unlocked string
}

// npm is last: its lock file is the one that gets left beside another by accident.
var packageManagers = []packageManager{
	{"pnpm", []string{"pnpm-lock.yaml"}, "pnpm install --frozen-lockfile", "pnpm install --no-lockfile"},
	{"yarn", []string{"yarn.lock"}, "yarn install --frozen-lockfile", "yarn install --no-lockfile"},
	{"bun", []string{"bun.lock", "bun.lockb"}, "bun install --frozen-lockfile", "bun install --no-save"},
	{"npm", []string{"package-lock.json", "npm-shrinkwrap.json"}, "npm ci", "npm install --no-package-lock"},
}

var (
	placeholderScript = regexp.MustCompile(`^\s*(echo\s[^&;|]*|true|:|exit \d+)?\s*((&&|;)\s*exit \d+\s*)?$`)
	watchesByDefault  = regexp.MustCompile(`\b(ng test|karma start)\b`)
	watches           = regexp.MustCompile(`(--|:|\s)watch(All)?(\s|=true|$)|--watch-path|\bnodemon\b|\b(mocha|vitest|ava|tsc)\b[^&;|]*\s-w\b|\b(cypress open|vitest dev)\b|\bplaywright test\b[^&;|]*--ui\b`)
	runsOnce          = regexp.MustCompile(`--no-watch\b|--watch(All)?[= ]false|--single-run\b`)
	nestedScript      = regexp.MustCompile(`\b(?:npm|pnpm|yarn|bun) (?:run(?:-script)? )?([\w:.-]+)`)
)

func detectNode(tree fs.FS) Commands {
	content, ok := read(tree, "package.json")
	if !ok {
		return Commands{}
	}
	var manifest packageJSON
	readable := json.Unmarshal([]byte(content), &manifest) == nil
	manager := manifest.manager(tree)
	if !readable {
		// The package manager says best what is wrong with the file; finding no check would hide it.
		return Commands{Checks: []string{manager.run("test")}}
	}
	for _, name := range []string{"test", "test:ci", "test:run", "test:unit"} {
		if !placeholderScript.MatchString(manifest.script(name)) && manifest.ends(name, map[string]bool{}) {
			return Commands{Checks: []string{manager.run(name)}, Setup: manifest.install(tree, manager)}
		}
	}
	return Commands{}
}

func (p packageJSON) script(name string) (command string) {
	// Anything but a string is a comment by convention, and no script.
	_ = json.Unmarshal(p.Scripts[name], &command)
	return command
}

// ends reports whether a script, and those that it calls, finish without a person.
func (p packageJSON) ends(name string, seen map[string]bool) bool {
	if seen[name] {
		return true
	}
	seen[name] = true
	command := p.script(name)
	if runsOnce.MatchString(command) {
		return true
	}
	for _, call := range nestedScript.FindAllStringSubmatch(command, -1) {
		if !p.ends(call[1], seen) {
			return false
		}
	}
	return !watches.MatchString(command) && !watchesByDefault.MatchString(command)
}

func (p packageJSON) manager(tree fs.FS) packageManager {
	for _, manager := range packageManagers {
		if strings.HasPrefix(p.PackageManager, manager.name+"@") {
			return manager
		}
	}
	for _, manager := range packageManagers {
		if exists(tree, manager.lockFiles...) {
			return manager
		}
	}
	return packageManagers[len(packageManagers)-1]
}

func (p packageJSON) install(tree fs.FS, manager packageManager) []string {
	modernYarn := manager.name == "yarn" &&
		(exists(tree, ".yarnrc.yml") || strings.HasPrefix(p.PackageManager, "yarn@") && !strings.HasPrefix(p.PackageManager, "yarn@1."))
	switch locked := exists(tree, manager.lockFiles...); {
	case modernYarn && locked:
		return []string{"yarn install --immutable"}
	case modernYarn:
		return []string{"yarn install"}
	case locked:
		return []string{manager.locked}
	case len(p.Dependencies)+len(p.DevDependencies)+len(p.Workspaces) > 0:
		return []string{manager.unlocked}
	}
	return nil
}

// run sets CI, which keeps Vitest and react-scripts out of watch mode.
func (m packageManager) run(script string) string {
	// `bun test` is Bun's own runner, not the script.
	if script == "test" && m.name != "bun" {
		return "CI=true " + m.name + " test"
	}
	return "CI=true " + m.name + " run " + script
}
