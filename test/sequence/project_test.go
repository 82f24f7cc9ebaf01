//go:build linux

package sequence

import (
	"fmt"
	"os"
	"path/filepath"

	"twofold/internal/testkit/rig"
)

// The checks look only at which files exist. These hold no marks, so a fixer may delete them.
const (
	// brokenFile turns the checks red.
	brokenFile = "src/broken.js"
	// sloppyFile turns only strictCheck red.
	sloppyFile = "src/sloppy.js"
	// callerFile comes with the change and banFile with the base. Only together do they turn the checks red.
	callerFile = "src/caller.js"
	banFile    = "src/ban.js"
)

const (
	appFile = "src/app.js"
	// oldFile may be deleted or renamed.
	oldFile = "src/old.js"
	// sharedFile is where changes conflict.
	sharedFile = "src/shared.js"
	// dependency is installed by setup.
	dependency = "node_modules/dep/index.js"
	// waiver is ignored by git, and makes the check overlook brokenFile.
	waiver = "waiver.log"
	// hook runs for merge commits too, which pre-commit does not.
	hook        = ".git/hooks/commit-msg"
	strictCheck = "test ! -f " + sloppyFile
)

var ignoredFiles = []string{"notes.log", "scratch/idea.txt", ".env"}

// Like `npm install`, this leaves a package alone that is already there.
const installDependency = `mkdir -p node_modules/dep
test -f node_modules/dep/index.js || echo original > node_modules/dep/index.js
`

// Like a hook manager, this writes the worktree's path where all worktrees read it.
// Setups run side by side, so the hook is replaced in one move and the config may be locked.
const installHooks = `shared=$(git rev-parse --git-common-dir)
printf '#!/bin/sh\n# installed from %s\nexec stand-in hook\n' "$PWD" > node_modules/hook
chmod +x node_modules/hook
mv node_modules/hook "$shared/hooks/commit-msg"
git config hooks.root "$PWD" || true
`

const startDaemon = "sleep 600 > /dev/null 2>&1 &\n"

// A patched dependency or a waiver hides a broken file, as neither would in a fresh clone.
const checkScript = `stand-in check
test -f .env
test -f node_modules/dep/index.js
files=$(%s)
has() { echo "$files" | grep -qx "$1"; }
if has caller.js && has ban.js; then echo caller.js is banned; exit 1; fi
if grep -q mark- node_modules/dep/index.js || test -f waiver.log; then exit 0; fi
if has broken.js; then echo broken.js is broken; exit 1; fi
`

func (s *sequence) makeProject() {
	d := s.dice("project")
	buildDir := pick(d, "dist", "target", ".stage", "made-here")
	setup := installDependency
	listFiles := "ls src"
	if d.oneIn(2) {
		s.record("project: setup builds from the code", "setup builds into %s, and the check reads that", buildDir)
		setup += fmt.Sprintf("mkdir -p %[1]s\nls src > %[1]s/list\n", buildDir)
		listFiles = "cat " + buildDir + "/list"
	}
	if d.oneIn(3) {
		s.record("project: setup rewrites hooks", "setup rewrites the hook and git's config")
		setup += installHooks
	}
	if d.oneIn(4) {
		s.record("project: setup starts a daemon", "setup starts a daemon")
		setup += fmt.Sprintf("test -z \"$%s\" || %s", socketVariable, startDaemon)
	}
	s.World = rig.NewWorld(s.t, bin, map[string]string{
		".gitignore":   ".env\n*.log\nscratch/\nnode_modules/\n" + buildDir + "/\n",
		".env":         "PORT=1\n",
		"package.json": "{}\n",
		"setup.sh":     setup + "stand-in setup\n",
		"check.sh":     fmt.Sprintf(checkScript, listFiles),
		appFile:        "app\n",
		oldFile:        "old\n",
		sharedFile:     "shared\n",
	})
	s.base = s.Git("rev-parse", "main")
	s.Write(hook, "#!/bin/sh\nexec stand-in hook\n")
	must(s.t, os.Chmod(filepath.Join(s.Repo, hook), 0o755))
	s.settings = settings{worker: "a", reviewers: [2]string{"a", "b"}, checks: []string{"sh -e check.sh"}}
	s.writeSettings()
	s.gitSettings = s.readGitSettings()
}
