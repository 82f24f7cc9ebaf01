package project

import (
	"encoding/json"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"twofold/internal/text"
)

var (
	// testsEveryMember and testsSomeMembers match a root's script that hands the work to the members' own.
	testsEveryMember = text.Pattern(`\bpnpm\b[^&;|]*\s(-r|--recursive)\b|\s(--workspaces|-ws)\b|\bworkspaces (foreach|run)\b|\b(turbo|lerna|nx run-many)\b`)
	testsSomeMembers = text.Pattern(`\s(--filter|-F|--scope|--since|--include|--affected)\b`)
)

func detectNode(tree Tree) (found Units) {
	var workspaces []nodeWorkspace
	for _, f := range tree.foldersWith("package.json", "pnpm-workspace.yaml") {
		one := readPackage(f)
		one.readable = one.readable || !f.has("package.json")
		owner := slices.IndexFunc(workspaces, func(w nodeWorkspace) bool { return w.root.holds(f.dir) && w.lists(w.root.relative(f.dir)) })
		if owner >= 0 {
			workspaces[owner].members = append(workspaces[owner].members, one)
		} else {
			workspaces = append(workspaces, nodeWorkspace{root: one, workspaceTable: one.memberGlobs()})
		}
	}
	for _, workspace := range workspaces {
		found = append(found, workspace.units()...)
	}
	return found
}

// nodeWorkspace is the packages that one install serves. Often that is only its root.
type nodeWorkspace struct {
	workspaceTable
	root    nodePackage
	members []nodePackage
}

// memberGlobs reads pnpm's file, and both forms of package.json's key.
func (p nodePackage) memberGlobs() (table workspaceTable) {
	var listed struct{ Packages []string }
	if json.Unmarshal(p.Workspaces, &listed.Packages) != nil {
		_ = json.Unmarshal(p.Workspaces, &listed)
	}
	_ = yaml.Unmarshal([]byte(p.read("pnpm-workspace.yaml")), &listed)
	for _, glob := range listed.Packages {
		if excluded, ok := strings.CutPrefix(glob, "!"); ok {
			table.Exclude = append(table.Exclude, excluded)
		} else {
			table.Members = append(table.Members, glob)
		}
	}
	return table
}

func (w nodeWorkspace) units() Units {
	root := Unit{dir: w.root.dir, ecosystem: node, Commands: w.root.commands(), uses: w.root.localPaths()}
	root.building = w.root.building(w.root)
	if w.needsBuilding() {
		root.Setup = joined(root.Setup, root.building)
	}
	if len(root.Checks)+len(root.Setup)+len(root.building) == 0 {
		return nil // Such a package.json only says how to load the files beside it.
	}
	dirOf := map[string]string{}
	for _, member := range w.members {
		dirOf[member.Name] = member.dir
	}
	units := Units{root}
	for _, member := range w.members {
		unit := Unit{dir: member.dir, ecosystem: node, Commands: root.Commands, uses: append(member.localPaths(), root.dir)}
		unit.Checks = w.checksOf(member, root.Checks)
		unit.building = member.building(w.root)
		for _, name := range member.needs() {
			if dir, isMember := dirOf[name]; isMember {
				unit.uses = append(unit.uses, dir)
			}
		}
		units = append(units, unit)
	}
	return units
}

// checksOf prefers a root's script that tests every member, since that often builds them first.
func (w nodeWorkspace) checksOf(member nodePackage, rootChecks []string) []string {
	own := member.checks(w.root.manager())
	script := w.root.script(w.root.testScript())
	switch {
	case !testsEveryMember().MatchString(script) || testsSomeMembers().MatchString(script):
		return slices.Concat(rootChecks, own)
	case len(own) > 0:
		return rootChecks
	}
	return nil
}

func (p nodePackage) localPaths() (paths []string) {
	for _, local := range p.localDependencies() {
		paths = append(paths, p.pathOf(local))
	}
	return paths
}
