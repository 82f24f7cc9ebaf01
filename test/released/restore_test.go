package released

import (
	"bytes"
	"compress/zlib"
	"crypto/sha1"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"twofold/internal/result"
	"twofold/internal/testkit/rig"
)

// storedRun is a fixture, restored in a world that has today's binary.
type storedRun struct {
	*rig.World
	// told is the released binary's JSON, by command, and result is that of `show`.
	told   map[string]string
	result result.Result
	// files has the content of each restored file, by its path in the fixture.
	files map[string]string
}

func restore(t *testing.T, path string) storedRun {
	w := rig.NewWorld(t, bin, nil)
	must(t, os.RemoveAll(w.Repo))
	stored := storedRun{World: w, told: map[string]string{}, files: map[string]string{}}
	var indexes []section
	for _, one := range readFixture(t, path, w.Work) {
		switch one.kind {
		case "told":
			stored.told[one.words[0]] = one.content
		case "dir":
			must(t, os.MkdirAll(filepath.Join(w.Work, one.words[0]), 0o777))
		case "file":
			restoreFile(t, w, one)
			stored.files[one.words[2]] = one.content
		case "object":
			restoreObject(t, w, one)
		case "index":
			indexes = append(indexes, one)
		default:
			t.Fatalf("%s has a section of the unknown kind %q", path, one.kind)
		}
	}
	// These come last, since git needs the rest of the repository to write them.
	for _, index := range indexes {
		restoreIndex(t, w, index)
	}
	must(t, json.Unmarshal([]byte(stored.told["show"]), &stored.result))
	return stored
}

func restoreFile(t *testing.T, w *rig.World, file section) {
	mode, err := strconv.ParseUint(file.words[0], 8, 32)
	must(t, err)
	modified, err := time.Parse(time.RFC3339Nano, file.words[1])
	must(t, err)
	w.Write("../"+file.words[2], file.content)
	path := filepath.Join(w.Work, file.words[2])
	must(t, os.Chmod(path, fs.FileMode(mode)))
	must(t, os.Chtimes(path, modified, modified))
}

// restoreObject writes a loose object itself, since a git process for each would take most of the test's time.
func restoreObject(t *testing.T, w *rig.World, object section) {
	objectType := object.words[0]
	id := object.words[1]
	body := object.content
	if objectType == "tree" {
		body = binaryTree(t, body)
	}
	raw := fmt.Appendf(nil, "%s %d\x00%s", objectType, len(body), body)
	if fmt.Sprintf("%x", sha1.Sum(raw)) != id {
		t.Fatalf("the fixture's %s %s is damaged", objectType, id)
	}
	var packed bytes.Buffer
	packer := zlib.NewWriter(&packed)
	_, err := packer.Write(raw)
	must(t, err)
	must(t, packer.Close())
	w.Write(filepath.Join(".git", "objects", id[:2], id[2:]), packed.String())
}

// binaryTree turns lines of "MODE TYPE ID NAME" into what git stores.
func binaryTree(t *testing.T, listing string) string {
	var tree []byte
	for line := range strings.Lines(listing) {
		words := strings.Fields(line)
		id, err := hex.DecodeString(words[2])
		must(t, err)
		tree = fmt.Appendf(tree, "%s %s\x00%s", strings.TrimPrefix(words[0], "0"), words[3], id)
	}
	return string(tree)
}

func restoreIndex(t *testing.T, w *rig.World, index section) {
	gitDir := filepath.Join(w.Work, filepath.Dir(index.words[0]))
	checkout := w.Repo
	if link, err := os.ReadFile(filepath.Join(gitDir, "gitdir")); err == nil {
		checkout = filepath.Dir(string(link))
	}
	fill := w.Command("git", "-C", checkout, "update-index", "--index-info")
	fill.Stdin = strings.NewReader(index.content)
	must(t, fill.Run())
	// Without the files' sizes and times in the index, some git commands take every file for edited.
	w.Git("-C", checkout, "update-index", "-q", "--unmerged", "--refresh")
}
