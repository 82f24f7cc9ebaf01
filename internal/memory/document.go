package memory

import (
	"slices"
	"strings"

	"twofold/internal/text"
)

const (
	formatVersion = "1"
	header        = `# What Twofold remembers of this repository

<!-- twofold memory format ` + formatVersion + ` -->
<!-- Edit freely. A line of your own is a note, and is never dropped. Headings and comments are not shown to agents. -->

`
	// Decisions go last, but may not crowd out everything newer.
	maxEntries   = 300
	maxDecisions = 200
)

var (
	versionPattern = text.Pattern(`(?m)^\s*<!--\s*twofold memory format\s+(\S+)\s*-->`)
	wholeLine      = text.Pattern(`[^\r\n]*(\r\n|\r|\n)|[^\r\n]+`)
	headingOrRule  = text.Pattern(`^(#{1,6}(\s|$)|[-=*_]{3,}$)`)
)

// line is kept byte for byte, with its ending. Its entry is empty for a blank line, a heading or a comment.
type line struct {
	raw   string
	entry Entry
}

type document []line

func parse(content string) document {
	var doc document
	commented := false
	rest := content
	for _, raw := range wholeLine().FindAllString(content, -1) {
		trimmed := strings.TrimSpace(text.Decode([]byte(raw)))
		// A comment that is never closed must not hide every later entry.
		commented = commented || strings.HasPrefix(trimmed, "<!--") && strings.Contains(rest, "-->")
		next := line{raw: raw}
		if !commented && !headingOrRule().MatchString(trimmed) {
			if entry := parseEntry(trimmed); entry.Text != "" {
				next.entry = entry
			}
		}
		commented = commented && !strings.Contains(raw, "-->")
		doc = append(doc, next)
		rest = rest[len(raw):]
	}
	return doc
}

func (d document) entries() []Entry {
	var entries []Entry
	for _, l := range d {
		if l.entry.ID != "" {
			entries = append(entries, l.entry)
		}
	}
	return entries
}

func (d document) has(id string) bool {
	return id != "" && slices.ContainsFunc(d, func(l line) bool { return l.entry.ID == id })
}

// bounded drops the oldest entries beyond the limits. Notes always stay.
func (d document) bounded() document {
	decisions := d.count(Decision)
	d = d.withoutOldest(decisions-maxDecisions, Decision)
	return d.withoutOldest(d.count(Task, QA, Review, Decision)-maxEntries, Task, QA, Review)
}

func (d document) count(of ...Kind) (n int) {
	for _, l := range d {
		if slices.Contains(of, l.entry.Kind) {
			n++
		}
	}
	return n
}

func (d document) withoutOldest(n int, of ...Kind) document {
	var kept document
	for _, l := range d {
		if n > 0 && slices.Contains(of, l.entry.Kind) {
			n--
			continue
		}
		kept = append(kept, l)
	}
	return kept
}
