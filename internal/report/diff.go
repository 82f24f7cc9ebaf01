package report

import (
	"strings"
)

// diffFile is one file's part of a unified diff.
type diffFile struct {
	Name           string
	Added, Removed int
	Lines          []diffLine
}

// diffLine has the class that colours it: "meta", "hunk", "add", "del" or none.
type diffLine struct{ Class, Text string }

// splitDiff is lenient, because a diff that was cut may end anywhere.
func splitDiff(diff string) []diffFile {
	var files []diffFile
	inHunk := false
	for line := range strings.Lines(diff) {
		line = strings.TrimSuffix(line, "\n")
		if names, ok := strings.CutPrefix(line, "diff --git "); ok {
			files, inHunk = append(files, diffFile{Name: newName(names)}), false
			continue
		}
		if len(files) == 0 {
			files, inHunk = []diffFile{{}}, true
		}
		file, class := &files[len(files)-1], ""
		switch {
		case strings.HasPrefix(line, "@@"):
			class, inHunk = "hunk", true
		case !inHunk && (strings.HasPrefix(line, "index ") || strings.HasPrefix(line, "--- ") || strings.HasPrefix(line, "+++ ")):
			continue
		case !inHunk:
			class = "meta"
		case strings.HasPrefix(line, "+"):
			class = "add"
			file.Added++
		case strings.HasPrefix(line, "-"):
			class = "del"
			file.Removed++
		}
		file.Lines = append(file.Lines, diffLine{class, line})
	}
	return files
}

// newName shortens "a/x b/x" to "x". A rename or a quoted name is shown as git wrote it.
func newName(names string) string {
	if name := names[min(len(names)/2+len(" b/"), len(names)):]; names == "a/"+name+" b/"+name {
		return name
	}
	return names
}
