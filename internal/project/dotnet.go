package project

import (
	"path"
	"strings"

	"twofold/internal/text"
)

var (
	dotNetProjects  = []string{"*.csproj", "*.fsproj", "*.vbproj"}
	dotNetSettings  = strings.Fields(`Directory.Build.props Directory.Build.targets Directory.Packages.props global.json NuGet.config nuget.config`)
	dotNetReference = text.Pattern(`<ProjectReference\s[^>]*?Include="([^"]+)"`)
	dotNetTests     = text.Pattern(`(?i)Microsoft\.NET\.Test\.Sdk|MSTest\.Sdk|<IsTestProject>\s*true|Include="(xunit|nunit|mstest|tunit)(\.v3)?"|\.\w*Tests?\.\w+proj$`)
)

// detectDotNet tests each test project by itself. A solution often holds some that build only on Windows.
func detectDotNet(tree Tree) (found Units) {
	for _, f := range tree.foldersWith(dotNetProjects...) {
		unit := Unit{dir: f.dir, ecosystem: dotNet}
		for _, name := range f.filesBelow() {
			if path.Dir(name) != f.dir || !matchesAny(dotNetProjects, path.Base(name)) {
				continue
			}
			manifest := strings.ReplaceAll(f.read(path.Base(name)), `\`, "/")
			unit.uses = append(unit.uses, pathsIn(f, manifest, dotNetReference())...)
			if dotNetTests().MatchString(manifest + name) {
				unit.Checks = append(unit.Checks, f.run("dotnet test "+argument(path.Base(name)))...)
			}
		}
		for above := f; above.dir != "."; {
			above.dir = path.Dir(above.dir)
			for _, setting := range dotNetSettings {
				unit.reads = append(unit.reads, above.pathOf(setting))
			}
		}
		found = append(found, unit)
	}
	return found
}
