package project

import (
	"slices"

	"twofold/internal/text"
)

var (
	goModuleLine = text.Pattern(`(?m)^module\s+"?([^\s"]+)`)
	goReplaced   = text.Pattern(`=>\s*"?(\.[^\s"]*)`)
	goWorkUse    = text.Pattern(`(?m)^\s*(?:use\s+)?"?([^\s"()]+)"?\s*(?://.*)?$`)
)

func detectGo(tree Tree) (found Units) {
	// inWorkspace has the folder of each module that a go.work uses, by the start of its packages' import paths.
	inWorkspace := map[string]string{}
	for _, f := range tree.foldersWith("go.mod") {
		manifest := f.read("go.mod")
		work, hasWork := goWorkAround(f)
		isUsed := hasWork && slices.Contains(pathsIn(work, work.read("go.work"), goWorkUse()), f.dir)
		unit := Unit{dir: f.dir, ecosystem: goLanguage, uses: pathsIn(f, manifest, goReplaced()), Commands: goCommands(f, hasWork, isUsed)}
		if module := goModuleLine().FindStringSubmatch(manifest); isUsed && module != nil {
			unit.reads = []string{work.pathOf("go.work"), work.pathOf("go.work.sum")}
			inWorkspace[`"`+module[1]] = f.dir
		}
		found = append(found, unit)
	}
	found.addImports(tree, inWorkspace)
	return found
}

func goWorkAround(f folder) (work folder, found bool) {
	if f.has("go.work") {
		return f, true
	}
	return f.nearestAbove(func(above folder) bool { return above.has("go.work") })
}

func goCommands(f folder, hasWork, isUsed bool) (commands Commands) {
	tool := "go"
	if hasWork && !isUsed {
		tool = "GOWORK=off go" // Go refuses to work in a module that the go.work above it leaves out.
	}
	if f.dir == "." || f.hasSourceOf(goLanguage) {
		commands.Checks = f.run(tool + " test ./...")
	}
	commands.Relock = f.run(tool + " mod tidy")
	if isUsed {
		commands.Relock = f.run("go mod tidy -e") // It does not see the workspace, so it may miss a module that is there.
	}
	switch {
	case f.has("vendor/modules.txt"):
		commands.Relock = append(commands.Relock, f.run("GOWORK=off go mod vendor")...)
	case isUsed:
		// In a workspace, `go mod download` fetches for every module and rewrites go.work.sum.
		commands.Setup = f.run("go list -e -deps -test ./... >/dev/null")
	case f.has("go.sum"):
		commands.Setup = f.run(tool + " mod download") // A sandboxed coder can read the module cache but not fill it.
	}
	return commands
}

// addImports reads the code, since the modules of a workspace can import each other without a word in go.mod.
func (all Units) addImports(tree Tree, dirOfImport map[string]string) {
	if len(dirOfImport) < 2 {
		return
	}
	var imports []string
	for start := range dirOfImport {
		imports = append(imports, start)
	}
	l := all.mapped()
	for start, files := range tree.Search(imports, ".go") {
		for _, file := range files {
			if user, found := l.nearest(file, goLanguage); found {
				all[user].uses = joined(all[user].uses, []string{dirOfImport[start]})
			}
		}
	}
}
