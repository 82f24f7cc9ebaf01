package project

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"twofold/internal/text"
)

type packageJSON struct {
	Name             string                     `json:"name"`
	PeerDependencies map[string]json.RawMessage `json:"peerDependencies"`
	Scripts          map[string]json.RawMessage `json:"scripts"`
	PackageManager   string                     `json:"packageManager"`
	Dependencies     map[string]json.RawMessage `json:"dependencies"`
	DevDependencies  map[string]json.RawMessage `json:"devDependencies"`
	Workspaces       json.RawMessage            `json:"workspaces"`
	Main             json.RawMessage            `json:"main"`
	Exports          json.RawMessage            `json:"exports"`
}

type packageManager struct {
	name      string
	lockFiles []string
	// Neither install may write a lock file.
	locked, unlocked string
	// relock runs no package's scripts.
	relock string
}

// classicYarn waits its turn: worktrees are set up at once, and two installs of Yarn 1 corrupt its cache.
// The mutex is a file, since one that waits on the network's exits 0 after 90 s, with nothing installed.
const classicYarn = `yarn install --mutex "file:$HOME/.yarn-install"`

// npm is last: its lock file is the one that gets left beside another by accident.
var packageManagers = []packageManager{
	{"pnpm", []string{"pnpm-lock.yaml"}, "pnpm install --frozen-lockfile", "pnpm install --no-lockfile", "pnpm install --lockfile-only --no-frozen-lockfile --ignore-scripts"},
	{"yarn", []string{"yarn.lock"}, classicYarn + " --frozen-lockfile", classicYarn + " --no-lockfile", classicYarn + " --ignore-scripts"},
	{"bun", []string{"bun.lock", "bun.lockb"}, "bun install --frozen-lockfile", "bun install --no-save", "bun install --lockfile-only --ignore-scripts"},
	{"npm", []string{"package-lock.json", "npm-shrinkwrap.json"}, "npm ci", "npm install --no-package-lock", "npm install --package-lock-only --ignore-scripts --no-audit --no-fund"},
}

// modernYarn is Yarn from version 2 on, which refuses to write a lock file wherever CI is set.
var modernYarn = packageManager{
	"yarn", []string{"yarn.lock"}, "yarn install --immutable", "yarn install", "YARN_ENABLE_IMMUTABLE_INSTALLS=false yarn install --mode=update-lockfile",
}

var (
	placeholderScript = text.Pattern(`^\s*(echo\s[^&;|]*|true|:|exit \d+)?\s*((&&|;)\s*exit \d+\s*)?$`)
	watchesByDefault  = text.Pattern(`\b(ng test|karma start)\b`)
	watches           = text.Pattern(`(--|:|\s)watch(All)?(\s|=true|$)|--watch-path|\bnodemon\b|\b(mocha|vitest|ava|tsc)\b[^&;|]*\s-w\b|\b(cypress open|vitest dev)\b|\bplaywright test\b[^&;|]*--ui\b`)
	runsOnce          = text.Pattern(`--no-watch\b|--watch(All)?[= ]false|--single-run\b`)
	nestedScript      = text.Pattern(`\b(?:npm|pnpm|yarn|bun) (?:run(?:-script)? )?([\w:.-]+)`)
)

// nodePackage is a folder with a package.json.
type nodePackage struct {
	folder
	packageJSON
	readable bool
}

func readPackage(f folder) nodePackage {
	read := nodePackage{folder: f}
	read.readable = json.Unmarshal([]byte(f.read("package.json")), &read.packageJSON) == nil
	return read
}

// testScript is empty if the package has none that tests and ends.
func (p nodePackage) testScript() string {
	if !p.readable {
		return "test" // The package manager says best what is wrong with the file; finding no check would hide it.
	}
	for _, name := range []string{"test", "test:ci", "test:run", "test:unit"} {
		if !placeholderScript().MatchString(p.script(name)) && p.ends(name, map[string]bool{}) {
			return name
		}
	}
	return ""
}

func (p nodePackage) checks(manager packageManager) []string {
	script := p.testScript()
	if script == "" {
		return nil
	}
	return p.run(manager.run(script))
}

// needs names the packages that it depends on in any way.
func (p packageJSON) needs() (names []string) {
	for _, needed := range []map[string]json.RawMessage{p.Dependencies, p.DevDependencies, p.PeerDependencies} {
		names = slices.AppendSeq(names, maps.Keys(needed))
	}
	return names
}

// commands are those of a package that is installed by itself, or of a workspace's root.
func (p nodePackage) commands() Commands {
	manager := p.manager()
	commands := Commands{Checks: p.checks(manager)}
	switch {
	case p.has(manager.lockFiles...):
		commands.Setup = p.run(manager.locked)
		commands.Relock = p.run(manager.relock)
	case manager.locked == modernYarn.locked || p.has("pnpm-workspace.yaml") || len(p.Dependencies)+len(p.DevDependencies)+len(p.Workspaces) > 0:
		commands.Setup = p.run(manager.unlocked)
	}
	return commands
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
	if runsOnce().MatchString(command) {
		return true
	}
	for _, call := range nestedScript().FindAllStringSubmatch(command, -1) {
		if !p.ends(call[1], seen) {
			return false
		}
	}
	return !watches().MatchString(command) && !watchesByDefault().MatchString(command)
}

func (p nodePackage) manager() packageManager {
	isNamed := func(manager packageManager) bool { return strings.HasPrefix(p.PackageManager, manager.name+"@") }
	hasLock := func(manager packageManager) bool { return p.has(manager.lockFiles...) }
	fitsWorkspace := func(manager packageManager) bool {
		return manager.name == "npm" || manager.name == "pnpm" && p.has("pnpm-workspace.yaml")
	}
	at := slices.IndexFunc(packageManagers, isNamed)
	for _, next := range []func(packageManager) bool{hasLock, fitsWorkspace} {
		if at < 0 {
			at = slices.IndexFunc(packageManagers, next)
		}
	}
	manager := packageManagers[at]
	isModern := p.has(".yarnrc.yml") || isNamed(manager) && !strings.HasPrefix(p.PackageManager, "yarn@1.")
	if manager.name == "yarn" && isModern {
		return modernYarn
	}
	return manager
}

// run sets CI, which keeps Vitest and react-scripts out of watch mode.
func (m packageManager) run(script string) string {
	// `bun test` is Bun's own runner, not the script.
	if script == "test" && m.name != "bun" {
		return "CI=true " + m.name + " test"
	}
	return "CI=true " + m.name + " run " + script
}
