package released

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"
)

// A fixture is a txtar archive. The first word of a section's name is its kind:
//
//	told COMMAND          what the released binary printed for COMMAND --json
//	dir PATH              an empty directory
//	file MODE TIME PATH   a file, with the time that Twofold compares with those in its state
//	index PATH            a git index, as `git ls-files --stage` prints it
//	object TYPE ID        a git object; a tree is as `git ls-tree` prints it
type section struct {
	kind    string
	words   []string
	content string
}

// workPlaceholder stands for the directory that holds the repository and the home.
const workPlaceholder = "{{WORK}}"

// worktreeRoot is named from that directory, like every PATH.
const worktreeRoot = "home/.local/state/twofold/worktrees"

const fixtureHeading = "Written by the released Twofold. Never edit or rewrite it. fixture_test.go explains the format.\n"

func fileSection(path string, info fs.FileInfo, content string) section {
	mode := fmt.Sprintf("%o", info.Mode().Perm())
	modified := info.ModTime().UTC().Format(time.RFC3339Nano)
	return section{"file", []string{mode, modified, path}, content}
}

func encodeFixture(t *testing.T, sections []section, work string) []byte {
	archive := txtar.Archive{Comment: []byte(fixtureHeading)}
	for _, one := range sections {
		name := one.kind + " " + strings.Join(one.words, " ")
		content := strings.ReplaceAll(one.content, work, workPlaceholder)
		if strings.Contains(content, filepath.Dir(work)) || strings.ContainsRune(content, 0) || txtar.NeedsQuote([]byte(content+"\n")) {
			t.Fatalf("%s has a machine path, is binary or looks like an archive:\n%s", name, content)
		}
		// txtar cannot hold a file without a last newline, so every file gets one more.
		archive.Files = append(archive.Files, txtar.File{Name: name, Data: []byte(content + "\n")})
	}
	return txtar.Format(&archive)
}

func readFixture(t *testing.T, path, work string) (sections []section) {
	archive, err := txtar.ParseFile(path)
	must(t, err)
	for _, file := range archive.Files {
		words := strings.Fields(file.Name)
		content := strings.TrimSuffix(string(file.Data), "\n")
		sections = append(sections, section{words[0], words[1:], strings.ReplaceAll(content, workPlaceholder, work)})
	}
	return sections
}
