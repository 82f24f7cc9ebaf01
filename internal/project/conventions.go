package project

import (
	"cmp"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"twofold/internal/text"
)

const (
	maxDocumentBytes    = 32 << 10
	maxConventionsBytes = 64 << 10
	// Each look into a commit costs a git process.
	maxConventionDirs = 100
)

// Document is a file of instructions that a project keeps for agents.
type Document struct{ Path, Text string }

// Conventions reads CLAUDE.md and AGENTS.md at the root and in the directories above the changed files, outermost first.
// A text that appears twice is given once, and what passes the limits is cut from the end.
func Conventions(tree fs.FS, changed []string) []Document {
	names := []string{"CLAUDE.md", "AGENTS.md", ".claude/CLAUDE.md"}
	for _, dir := range dirsAbove(changed) {
		names = append(names, dir+"/CLAUDE.md", dir+"/AGENTS.md")
	}
	var documents []Document
	seen, room := map[string]bool{"": true}, maxConventionsBytes
	for _, name := range names {
		if room <= 0 {
			break
		}
		content, _ := read(tree, name)
		if content = strings.TrimSpace(content); seen[content] || pointsToOther(content) {
			continue
		}
		seen[content] = true
		content = text.Head(content, min(room, maxDocumentBytes))
		documents, room = append(documents, Document{Path: name, Text: content}), room-len(content)
	}
	return documents
}

// pointsToOther knows a file that only imports its sibling, and a link to it as a commit stores one.
func pointsToOther(content string) bool {
	target := strings.TrimPrefix(strings.TrimPrefix(content, "@"), "./")
	return target == "AGENTS.md" || target == "CLAUDE.md"
}

func dirsAbove(files []string) []string {
	found := map[string]bool{}
	for _, file := range files {
		for dir := path.Dir(file); dir != "." && fs.ValidPath(dir) && !found[dir]; dir = path.Dir(dir) {
			found[dir] = true
		}
	}
	dirs := slices.SortedFunc(maps.Keys(found), func(a, b string) int {
		return cmp.Or(cmp.Compare(strings.Count(a, "/"), strings.Count(b, "/")), cmp.Compare(a, b))
	})
	return dirs[:min(len(dirs), maxConventionDirs)]
}
