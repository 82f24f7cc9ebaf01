package project

import (
	"path"
	"slices"
	"strings"
)

var (
	pythonManifests = []string{"pyproject.toml", "pytest.ini", ".pytest.ini", "pytest.toml", "setup.py", "setup.cfg", "tox.ini", "requirements.txt", "requirements-dev.txt"}
	pythonTestFiles = []string{"test_*.py", "*_test.py", "tests.py"}
)

// testFilesRead is how many of a project's tests are looked at to tell their runner.
const testFilesRead = 5

func detectPython(tree Tree) (found Units) {
	members := map[string][]int{}
	for _, f := range tree.foldersWith(pythonManifests...) {
		// A requirements file in docs or tests belongs to the project around it.
		_, isInner := f.nearestAbove(func(above folder) bool { return above.has(pythonManifests...) })
		if isInner && !f.has("pyproject.toml", "setup.py") {
			continue
		}
		root := uvRootOf(f)
		members[root.dir] = append(members[root.dir], len(found))
		found = append(found, Unit{
			dir: f.dir, ecosystem: python, uses: pathsIn(f, f.read("pyproject.toml"), pathSetting()), Commands: pythonCommands(f, root, pythonRunner(f)),
		})
	}
	// The members of a workspace share one environment, so each can import all the others.
	for _, workspace := range members {
		for _, user := range workspace {
			for _, used := range workspace {
				found[user].uses = append(found[user].uses, found[used].dir)
			}
		}
	}
	return found
}

// pythonCommands takes the folder that has the lock file as root.
func pythonCommands(f, root folder, runner string) (commands Commands) {
	// A project in src/ that is not installed, or is installed as a copy, needs this path.
	// The rest of PYTHONPATH stays, since it holds the hook of CommandEnv.
	interpreter := "PYTHONPATH=src${PYTHONPATH:+:$PYTHONPATH} python3"
	switch {
	case root.has("uv.lock"):
		interpreter = "uv run --no-sync python"
		commands.Setup = root.run(uvSync(root))
		commands.Relock = root.run("uv lock")
	case root.has("poetry.lock"):
		// An environment inside the worktree goes away with it.
		const poetry = "POETRY_VIRTUALENVS_IN_PROJECT=true poetry "
		interpreter = poetry + "run python"
		commands.Setup = root.run(poetry + "install --no-interaction")
	}
	if runner != "" {
		commands.Checks = f.run(interpreter + " " + runner)
	}
	return commands
}

// pythonRunner gives Python's arguments for the folder's tests, or "" if it has none.
func pythonRunner(f folder) string {
	tests := slices.DeleteFunc(slices.Clone(f.filesBelow()), func(name string) bool {
		return !matchesAny(pythonTestFiles, path.Base(name)) || isSample(path.Dir(name))
	})
	namesPytest := slices.ContainsFunc(pythonManifests, func(name string) bool { return strings.Contains(f.read(name), "pytest") })
	isPackage := f.has("tests/__init__.py", "test/__init__.py")
	// unittest finds nothing in pytest's plain functions, and passes.
	lacksTestCase := func(name string) bool {
		content := f.read(f.relative(name))
		return strings.Contains(content, "def test") && !strings.Contains(content, "Test")
	}
	switch {
	case len(tests) == 0 && f.dir != ".":
		return ""
	case namesPytest || f.has("pytest.ini", ".pytest.ini", "pytest.toml", "conftest.py", "tests/conftest.py"):
		return "-m pytest"
	case len(tests) > 0 && f.has("manage.py"):
		return "manage.py test"
	case slices.ContainsFunc(tests[:min(len(tests), testFilesRead)], lacksTestCase):
		return "-m pytest"
	case isPackage:
		return "-m unittest"
	}
	return unittestIn(f, tests)
}

// unittestIn names the folder of tests that are in no package, where unittest would not look.
func unittestIn(f folder, tests []string) string {
	for _, dir := range []string{"tests", "test", "."} {
		isThere := func(name string) bool {
			return path.Dir(name) == f.pathOf(dir) && strings.HasPrefix(path.Base(name), "test")
		}
		if slices.ContainsFunc(tests, isThere) {
			return "-m unittest discover -s " + dir
		}
	}
	return ""
}
