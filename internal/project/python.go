package project

import (
	"io/fs"
	"strings"
)

var pythonManifests = []string{"pyproject.toml", "pytest.ini", "setup.py", "setup.cfg", "tox.ini", "requirements.txt", "requirements-dev.txt"}

func detectPython(tree fs.FS) Commands {
	manifest := ""
	found := false
	for _, name := range pythonManifests {
		content, ok := read(tree, name)
		manifest += content
		found = found || ok
	}
	if !found {
		return Commands{}
	}
	var runner string
	switch {
	case strings.Contains(manifest, "pytest") || exists(tree, "pytest.ini", "conftest.py", "tests/conftest.py"):
		runner = "pytest"
	case exists(tree, "tests/__init__.py", "test/__init__.py"):
		runner = "unittest"
	default:
		return Commands{}
	}
	switch {
	case exists(tree, "uv.lock"):
		sync := "uv sync --frozen"
		if strings.Contains(manifest, "optional-dependencies") {
			sync += " --all-extras"
		}
		return Commands{Checks: []string{"uv run --no-sync python -m " + runner}, Setup: []string{sync}}
	case exists(tree, "poetry.lock"):
		// An environment inside the worktree goes away with it.
		const poetry = "POETRY_VIRTUALENVS_IN_PROJECT=true poetry "
		return Commands{Checks: []string{poetry + "run python -m " + runner}, Setup: []string{poetry + "install --no-interaction"}}
	}
	// A project in src/ that is not installed, or is installed as a copy, needs this path.
	// The rest of PYTHONPATH stays, since it holds the hook of CommandEnv.
	return Commands{Checks: []string{"PYTHONPATH=src${PYTHONPATH:+:$PYTHONPATH} python3 -m " + runner}}
}
