package change

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"twofold/internal/git"
	"twofold/internal/text"
)

const (
	generatedAttribute = "linguist-generated"
	markerBytes        = 1000
	// maxSiblings bounds the files of one kind that are read in one folder.
	maxSiblings = 200
)

var (
	builtSuffix = text.Pattern(`\.min\.(js|css)$|\.(js|css)\.map$`)
	// A marker is a whole comment about its own file. One that only speaks of generated files is none.
	markerComment = text.Pattern(`(?m)^[ \t]*(?://+|#+|/?\*+|--|<!--)[ \t]*(` +
		`(?i:(?:code |this file (?:is|was) )?(?:auto-?|automatically )?generated)(?: (?:by|from|with) [^\n]*?)?[.;,:!-][ \t]*DO NOT EDIT[.!]?` +
		`|@generated(?: (?:by|from|SignedSource)\b[^\n]*?)?` +
		`)[ \t]*(?:\*/|-->)?[ \t]*$`)
)

// markerIn returns what marks a file as generated: the suffix of a build, or the first words of a comment, which name the tool.
func markerIn(name, content string) string {
	if suffix := builtSuffix().FindString(name); suffix != "" {
		return suffix
	}
	comment := markerComment().FindStringSubmatch(content[:min(len(content), markerBytes)])
	if comment == nil || IsDocument(name) {
		return ""
	}
	words := strings.Fields(comment[1])
	return strings.Join(words[:min(len(words), 4)], " ")
}

// account is what the base says of which files are generated. Nothing in a change can add to it.
type account struct {
	attributes git.Attributes
	kinds      map[generatedKind]bool
}

// generatedKind is files in one folder with one extension and one marker.
type generatedKind struct{ folder, extension, marker string }

func kindOf(v version) generatedKind {
	return generatedKind{folder: path.Dir(v.path), extension: path.Ext(v.path), marker: v.marker}
}

func (a account) callsGenerated(v version) bool {
	if generated, specified := a.attributes.Flag(v.path); specified {
		return generated
	}
	return v.marker != "" && a.kinds[kindOf(v)]
}

// readAccount reads as much of the base as bears on the files.
func readAccount(ctx context.Context, dir git.Dir, base git.ID, files []*version) (read account, err error) {
	marked := map[generatedKind]int{}
	for _, file := range files {
		if file.marker != "" {
			marked[kindOf(version{path: file.path})] = 0
		}
	}
	read.attributes, err = dir.AttributeAt(ctx, base, generatedAttribute, pathsOf(files))
	if err != nil {
		return read, err
	}
	folders := map[string]bool{}
	for kind := range marked {
		folders[kind.folder] = true
	}
	entries, err := dir.FilesIn(ctx, base, slices.Sorted(maps.Keys(folders)))
	if err != nil {
		return read, err
	}
	var siblings []*version
	for _, entry := range entries {
		sibling := &version{path: entry.Path, blob: entry.Blob}
		count, wanted := marked[kindOf(*sibling)]
		if wanted && count < maxSiblings {
			marked[kindOf(*sibling)]++
			siblings = append(siblings, sibling)
		}
	}
	err = inspect(ctx, dir, siblings)
	read.kinds = map[generatedKind]bool{}
	for _, sibling := range siblings {
		read.kinds[kindOf(*sibling)] = true
	}
	return read, err
}
