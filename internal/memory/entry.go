// Package memory keeps what earlier runs learnt about a repository, in one Markdown file that a person may edit.
package memory

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"twofold/internal/text"
)

// Kind says where an entry came from.
type Kind string

// The kinds. A Note is a person's own line.
const (
	Task     Kind = "task"
	QA       Kind = "qa"
	Review   Kind = "review"
	Decision Kind = "decision"
	Note     Kind = "note"
)

var kinds = []Kind{Task, QA, Review, Decision, Note}

// Entry is one line of the memory. A line that a person wrote has no Date.
type Entry struct {
	ID    string   `json:"id"`
	Kind  Kind     `json:"kind"`
	Date  string   `json:"date"`
	Text  string   `json:"text"`
	Files []string `json:"files,omitempty"`
}

const (
	maxTextBytes = 500
	maxFiles     = 8
	maxPathBytes = 200

	filesMark      = " (files: "
	filesSeparator = ", "
)

var (
	entryPattern = text.Pattern(`^\[([0-9a-f]{8})\]\s+(\d{4}-\d\d-\d\d)\s+(?i:(task|qa|review|decision|note)):\s*(\S.*)$`)
	bullet       = text.Pattern(`^[-*+](\s+|$)`)
	// Text from a model must not pass for a list of files, or open or close a comment.
	defuse = strings.NewReplacer("(files:", "(files", "<!--", "<! --", "-->", "-- >")
)

// cleaned bounds the entry, makes it one line that reads back the same, and names it by its content.
func (e Entry) cleaned(today string) Entry {
	clean := Entry{Kind: e.Kind, Date: today, Text: oneLine(e.Text, maxTextBytes)}
	if !slices.Contains(kinds, e.Kind) {
		clean.Kind = Note
	}
	for _, file := range e.Files {
		writable := file != "" && file == oneLine(file, maxPathBytes) && !strings.Contains(file, ",")
		if writable && len(clean.Files) < maxFiles && !slices.Contains(clean.Files, file) {
			clean.Files = append(clean.Files, file)
		}
	}
	slices.Sort(clean.Files)
	clean.ID = clean.digest()
	return clean
}

func oneLine(s string, limit int) string {
	s = text.Line(s, limit)
	for defused := defuse.Replace(s); defused != s; defused = defuse.Replace(s) {
		s = defused
	}
	return s
}

func (e Entry) digest() string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%s %q %q", e.Kind, e.Text, e.Files))
	return fmt.Sprintf("%x", sum[:4])
}

func (e Entry) markdown() string {
	line := fmt.Sprintf("- [%s] %s %s: %s", e.ID, e.Date, e.Kind, e.Text)
	if len(e.Files) > 0 {
		line += filesMark + strings.Join(e.Files, filesSeparator) + ")"
	}
	return line
}

// parseEntry reads a line of text. Whatever is not in Twofold's own form is a person's note.
func parseEntry(line string) Entry {
	entry := Entry{Kind: Note}
	line = bullet().ReplaceAllString(text.Line(line, len(line)), "")
	if parts := entryPattern().FindStringSubmatch(line); parts != nil {
		entry = Entry{ID: parts[1], Date: parts[2], Kind: Kind(strings.ToLower(parts[3]))}
		line = parts[4]
	}
	entry.Text = line
	if at := strings.LastIndex(line, filesMark); at >= 0 && strings.HasSuffix(line, ")") {
		entry.Text = line[:at]
		for file := range strings.SplitSeq(line[at+len(filesMark):len(line)-1], ",") {
			if file = strings.TrimSpace(file); file != "" {
				entry.Files = append(entry.Files, file)
			}
		}
	}
	if entry.ID == "" {
		entry.ID = entry.digest()
	}
	return entry
}
