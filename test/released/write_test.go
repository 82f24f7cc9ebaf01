package released

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"twofold/internal/testkit/rig"
)

// smallTeam keeps the fixtures small: one reviewer on each side.
const smallTeam = `focus = ["tests"]` + "\n"

// notKept matches git's samples and reflogs, the objects, which are kept as text, and the copy of the state that only a person reads.
var notKept = regexp.MustCompile(`\.git/(objects|branches|description|info/exclude|hooks/.*\.sample|(.*/)?(logs|COMMIT_EDITMSG))$|/state\.previous\.json$`)

// writeIfMissing has the released binary reach the state, and keeps what it left and what it told of that.
func writeIfMissing(t *testing.T, path string, one state) {
	if _, err := os.Stat(path); err == nil {
		return
	}
	files := map[string]string{".twofold.toml": smallTeam + one.config + "\n"}
	maps.Copy(files, one.files)
	w := rig.NewWorld(t, releasedBin(t), files)
	w.Script(agentScript(one.script, slices.Concat(one.faults, one.rules)))
	one.reach(t, w)

	sections := slices.Concat(captureReports(t, w), captureFiles(t, w, "repo"), captureFiles(t, w, worktreeRoot), captureObjects(t, w))
	must(t, os.MkdirAll(filepath.Dir(path), 0o777))
	must(t, os.WriteFile(path, encodeFixture(t, sections, w.Work), 0o666))
}

// releasedBin is the tests' PATH with the released binary in place of today's.
func releasedBin(t *testing.T) string {
	dir := t.TempDir()
	programs, err := os.ReadDir(bin)
	must(t, err)
	for _, program := range programs {
		target := filepath.Join(bin, program.Name())
		if program.Name() == "twofold" {
			target = *writeWith
		}
		must(t, os.Symlink(target, filepath.Join(dir, program.Name())))
	}
	return dir
}

func captureReports(t *testing.T, w *rig.World) (sections []section) {
	for _, command := range []string{"show", "diff", "memory"} {
		var compact bytes.Buffer
		must(t, json.Compact(&compact, []byte(output(t, w, "twofold", command, "--json"))))
		sections = append(sections, section{"told", []string{command}, compact.String()})
	}
	return sections
}

func captureFiles(t *testing.T, w *rig.World, path string) (sections []section) {
	if notKept.MatchString(path) {
		return nil
	}
	absolute := filepath.Join(w.Work, path)
	info, err := os.Lstat(absolute)
	must(t, err)
	if !info.IsDir() {
		return []section{captureFile(t, w, path, info)}
	}
	entries, err := os.ReadDir(absolute)
	must(t, err)
	for _, entry := range entries {
		sections = append(sections, captureFiles(t, w, path+"/"+entry.Name())...)
	}
	if len(sections) == 0 {
		return []section{{kind: "dir", words: []string{path}}}
	}
	return sections
}

func captureFile(t *testing.T, w *rig.World, path string, info fs.FileInfo) section {
	if info.Name() != "index" {
		return fileSection(path, info, w.Read("../"+path))
	}
	gitDir := filepath.Join(w.Work, filepath.Dir(path))
	return section{"index", []string{path}, output(t, w, "git", "--git-dir", gitDir, "ls-files", "--stage")}
}

// captureObjects includes the unreachable ones, since the state names commits that no ref holds.
func captureObjects(t *testing.T, w *rig.World) (sections []section) {
	for line := range strings.Lines(w.Git("cat-file", "--batch-all-objects", "--batch-check=%(objecttype) %(objectname)")) {
		typeAndID := strings.Fields(line)
		sections = append(sections, section{"object", typeAndID, output(t, w, "git", "cat-file", "-p", typeAndID[1])})
	}
	return sections
}
