package project

import (
	"slices"

	"twofold/internal/text"
)

var (
	// buildsFirst matches a script that builds, or starts a tool which knows what to build.
	buildsFirst = text.Pattern(`(^|[\s/])(build|compile|turbo|nx|wireit|preconstruct|stub|tsc (-b|--build))\b`)
	quotedCode  = text.Pattern(`"([^"*]+\.[cm]?js)"`)
)

// building installs the package from its workspace's root, and runs its build script. It is empty if there is none.
func (p nodePackage) building(root nodePackage) []string {
	if placeholderScript().MatchString(p.script("build")) || !p.ends("build", map[string]bool{}) {
		return nil
	}
	// CI is not set, since react-scripts would then fail on a lint warning.
	return joined(root.commands().Setup, p.run(root.manager().name+" run build"))
}

// needsBuilding reports whether tests would import a member by files that only a build makes.
func (w nodeWorkspace) needsBuilding() bool {
	if w.root.buildsInAny("prepare", "postinstall", "pre"+w.root.testScript(), w.root.testScript()) {
		return false
	}
	needed := w.root.needs()
	for _, member := range w.members {
		needed = append(needed, member.needs()...)
	}
	return slices.ContainsFunc(w.members, func(member nodePackage) bool {
		return slices.Contains(needed, member.Name) && member.isUnbuilt() && !member.buildsInAny("prepare", "postinstall")
	})
}

func (p nodePackage) buildsInAny(scripts ...string) bool {
	return slices.ContainsFunc(scripts, func(name string) bool { return buildsFirst().MatchString(p.script(name)) })
}

// isUnbuilt says that the package names files to be imported by, and has none of them.
func (p nodePackage) isUnbuilt() bool {
	entries := p.Exports
	if entries == nil {
		entries = p.Main
	}
	names := pathsIn(p.folder, string(entries), quotedCode())
	return len(names) > 0 && !slices.ContainsFunc(names, func(name string) bool { return p.has(p.relative(name)) })
}
