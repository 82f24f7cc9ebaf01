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
	pieces []piece
	size   int
}

// piece is one file's diff, or as much of it as fits a part.
type piece struct {
	// heading says whose diff is continued.
	heading, text string
	// start is how far the numbering had come before it.
	start numberer
}

// Diff is the part's text, with line numbers.
func (p Part) Diff() string {
	var diff strings.Builder
	for _, one := range p.pieces {
		diff.WriteString(one.heading + one.start.number(one.text))
	}
	return diff.String()
}

// Pieces is the part's text as git gave it, a file at a time.
func (p Part) Pieces() (texts []string) {
	for _, one := range p.pieces {
		texts = append(texts, one.heading+one.text)
	}
	return texts
}

// Parts splits the change between files where it can. There is always at least one part.
func (c Change) Parts() []Part {
	parts := []Part{{Files: []string{}}}
	for _, section := range c.Sections {
		for _, one := range section.pieces() {
			size := len(one.heading) + len(one.text)
			last := &parts[len(parts)-1]
			if last.size > 0 && last.size+size > PartBytes {
				parts = append(parts, Part{})
				last = &parts[len(parts)-1]
			}
			last.pieces = append(last.pieces, one)
			last.size += size
			last.Files = slices.Compact(append(last.Files, section.File))
		}
	}
	return parts
}

// pieces cuts one file's diff to fit.
func (s Section) pieces() (pieces []piece) {
	var numbers numberer
	heading := ""
	for rest := s.Diff; ; {
		text := rest[:cutOf(rest)]
		rest = rest[len(text):]
		numbers.every = spacingFor(text)
		pieces = append(pieces, piece{heading: heading, text: text, start: numbers})
		if rest == "" {
			return pieces
		}
		numbers.number(text)
		heading = "\n(the diff of " + s.File + ", continued)\n"
	}
}

// cutOf says how much of a diff fits a part: up to a hunk, else a line, else a character.
func cutOf(diff string) int {
	if len(diff) <= PartBytes {
		return len(diff)
	}
	cut := strings.LastIndex(diff[:PartBytes], "\n@@ ") + 1
	if cut < PartBytes/2 {
		cut = strings.LastIndexByte(diff[:PartBytes], '\n') + 1
	}
	if cut < PartBytes/2 {
		for cut = PartBytes; cut > PartBytes-utf8.UTFMax && !utf8.RuneStart(diff[cut]); {
			cut--
		}
	}
	return cut
}

// Size is the bytes of diff that reviewers are shown.
func (c Change) Size() (bytes int) {
	for _, section := range c.Sections {
		bytes += len(section.Diff)
	}
	return bytes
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
