package change

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// PartBytes is the most diff that one call is given. Codex takes a million characters,
// but its context must also hold whatever the reviewer goes on to read.
const PartBytes = 300 << 10

const fileHeader = "diff --git "

// Sections cuts a diff at its file headers. No line of content can pass for one, since each has a prefix.
func Sections(diff string) []Section {
	var all []Section
	for diff != "" {
		end := strings.Index(diff, "\n"+fileHeader) + 1
		if end == 0 {
			end = len(diff)
		}
		all = append(all, Section{File: fileOf(diff[:end]), Diff: diff[:end]})
		diff = diff[end:]
	}
	return all
}

func fileOf(section string) string {
	header, _, _ := strings.Cut(section, "\n@@ ")
	first, rest, _ := strings.Cut(header, "\n")
	if _, renamed, ok := strings.Cut("\n"+rest, "\nrename to "); ok {
		name, _, _ := strings.Cut(renamed, "\n")
		return unquote(name)
	}
	// Without a rename both names are the same, so the second is the line's second half.
	names := strings.TrimPrefix(first, fileHeader)
	return strings.TrimPrefix(unquote(names[min(len(names), len(names)/2+1):]), "b/")
}

func unquote(name string) string {
	if plain, err := strconv.Unquote(name); err == nil && name[0] == '"' {
		return plain
	}
	return name
}

// Part is as much of a change as one call is given.
type Part struct {
	Files  []string
	pieces []string
	size   int
}

// Diff is the part's text.
func (p Part) Diff() string { return strings.Join(p.pieces, "") }

// Pieces is the part's text, a file at a time.
func (p Part) Pieces() []string { return p.pieces }

// Parts splits the change between files where it can. There is always at least one part.
func (c Change) Parts() []Part {
	parts := []Part{{Files: []string{}}}
	for _, section := range c.Sections {
		for _, piece := range section.pieces() {
			last := &parts[len(parts)-1]
			if last.size > 0 && last.size+len(piece) > PartBytes {
				parts = append(parts, Part{})
				last = &parts[len(parts)-1]
			}
			last.pieces = append(last.pieces, piece)
			last.size += len(piece)
			last.Files = slices.Compact(append(last.Files, section.File))
		}
	}
	return parts
}

// pieces cuts one file's diff to fit: at a hunk, else at a line, else at a character.
func (s Section) pieces() []string {
	var pieces []string
	heading := ""
	rest := s.Diff
	for len(rest) > PartBytes {
		cut := strings.LastIndex(rest[:PartBytes], "\n@@ ") + 1
		if cut < PartBytes/2 {
			cut = strings.LastIndexByte(rest[:PartBytes], '\n') + 1
		}
		if cut < PartBytes/2 {
			for cut = PartBytes; cut > PartBytes-utf8.UTFMax && !utf8.RuneStart(rest[cut]); {
				cut--
			}
		}
		pieces = append(pieces, heading+rest[:cut])
		heading = "\n(the diff of " + s.File + ", continued)\n"
		rest = rest[cut:]
	}
	return append(pieces, heading+rest)
}

// Excerpt joins as many whole sections as fit in limit bytes, of the files that want takes, and names the others.
func (c Change) Excerpt(limit int, want func(file string) bool) (diff string, omitted []string) {
	var shown strings.Builder
	for _, section := range c.Sections {
		switch {
		case !want(section.File):
		case shown.Len()+len(section.Diff) > limit:
			omitted = append(omitted, section.File)
		default:
			shown.WriteString(section.Diff)
		}
	}
	return shown.String(), omitted
}
