package project

import (
	"slices"

	"github.com/pelletier/go-toml/v2"

	"twofold/internal/text"
)

// fuzzCrate marks a crate of cargo-fuzz, which has no tests and often needs a nightly compiler.
var fuzzCrate = text.Pattern(`(?m)^cargo-fuzz\s*=\s*true`)

func cargoWorkspace(f folder) *workspaceTable {
	var manifest struct{ Workspace *workspaceTable }
	_ = toml.Unmarshal([]byte(f.read("Cargo.toml")), &manifest) // Cargo says best what is wrong with the file.
	return manifest.Workspace
}

// detectRust takes a workspace as one unit: Cargo itself builds again only what has changed.
func detectRust(tree Tree) (found Units) {
	for _, f := range tree.foldersWith("Cargo.toml") {
		uses := pathsIn(f, f.read("Cargo.toml"), pathSetting())
		root := cargoRootOf(f)
		if owner := slices.IndexFunc(found, func(unit Unit) bool { return unit.dir == root }); owner >= 0 {
			found[owner].uses = joined(found[owner].uses, uses)
			continue
		}
		unit := Unit{dir: f.dir, ecosystem: rust, uses: uses, Commands: Commands{Checks: f.run("cargo test --workspace"), Setup: f.run("cargo fetch")}}
		if fuzzCrate().MatchString(f.read("Cargo.toml")) {
			unit.Checks = nil
		}
		if f.has("Cargo.lock") {
			unit.Relock = f.run("cargo update --workspace") // It leaves the versions that are locked.
		}
		found = append(found, unit)
	}
	return found
}

// cargoRootOf gives the folder of the workspace that a crate belongs to, or else its own.
func cargoRootOf(crate folder) string {
	root, found := crate.nearestAbove(func(above folder) bool { return cargoWorkspace(above) != nil })
	if !found || cargoWorkspace(crate) != nil {
		return crate.dir
	}
	excludes := func(name string) bool { return folder{dir: root.pathOf(name)}.holds(crate.dir) }
	if slices.ContainsFunc(cargoWorkspace(root).Exclude, excludes) {
		return crate.dir
	}
	return root.dir
}
