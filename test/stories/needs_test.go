package stories

import (
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/testscript"

	"twofold/internal/testkit/tools"
)

// newGitVariable names a git of version 2.54 or later, which reads hooks from its config.
const newGitVariable = "TWOFOLD_TEST_NEW_GIT"

// storyKey holds a story's test among its values.
type storyKey struct{}

func init() { commands["needs"] = needs }

// needs PROGRAM... puts real programs on the story's PATH, or skips the story. new-git takes the place of git.
func needs(ts *testscript.TestScript, _ bool, programs []string) {
	dir := filepath.Join(ts.Getenv("WORK"), "real-tools")
	ts.Check(os.MkdirAll(dir, 0o777))
	ts.Setenv("PATH", dir+string(os.PathListSeparator)+ts.Getenv("PATH"))
	for _, program := range programs {
		name, path := locate(program)
		if path == "" {
			tools.Skip(ts.Value(storyKey{}).(tools.Test), "this story needs "+program+": see README.md")
		}
		ts.Check(os.Symlink(path, filepath.Join(dir, name)))
	}
}

func locate(program string) (name, path string) {
	if program == "new-git" {
		return "git", os.Getenv(newGitVariable)
	}
	return program, tools.Find(program)
}
