package project

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"twofold/internal/text"
)

var testGroup = text.Pattern(`^(tests?|testing)$`)

// uvManifest is what uv reads of a pyproject.toml.
type uvManifest struct {
	Project struct {
		Extras map[string][]any `toml:"optional-dependencies"`
	}
	Groups map[string][]any `toml:"dependency-groups"`
	Tool   struct {
		UV struct {
			Workspace *workspaceTable
			Conflicts []any
		}
	}
}

func readUV(f folder) (manifest uvManifest) {
	_ = toml.Unmarshal([]byte(f.read("pyproject.toml")), &manifest) // uv says best what is wrong with the file.
	return manifest
}

// uvSync asks for what the tests need, since by itself uv installs only the group dev.
func uvSync(root folder) string {
	manifest := readUV(root)
	sync := "uv sync --frozen"
	switch extras := manifest.Project.Extras; {
	case len(manifest.Tool.UV.Conflicts) > 0: // uv refuses to install them all.
		sync += optionForTests("--extra", extras)
	case len(extras) > 0:
		sync += " --all-extras"
	}
	if group := optionForTests("--group", manifest.Groups); group != " --group dev" {
		sync += group
	}
	if manifest.Tool.UV.Workspace != nil {
		sync += " --all-packages"
	}
	return sync
}

// optionForTests names the list that is called after tests, else the first that has pytest.
func optionForTests(option string, lists map[string][]any) string {
	names := slices.Sorted(maps.Keys(lists))
	hasPytest := func(name string) bool { return strings.Contains(fmt.Sprint(lists[name]), "pytest") }
	for _, fits := range []func(string) bool{testGroup().MatchString, hasPytest} {
		if at := slices.IndexFunc(names, fits); at >= 0 {
			return " " + option + " " + argument(names[at])
		}
	}
	return ""
}

func uvWorkspace(f folder) *workspaceTable { return readUV(f).Tool.UV.Workspace }

// uvRootOf gives the root of the workspace that the folder is a member of, or else the folder.
func uvRootOf(f folder) folder {
	root, found := f.nearestAbove(func(above folder) bool { return uvWorkspace(above) != nil })
	if found && uvWorkspace(root).lists(root.relative(f.dir)) {
		return root
	}
	return f
}
