package change

import (
	"strconv"
	"strings"

	"twofold/internal/text"
)

var hunkHeader = text.Pattern(`^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@`)

// cursor follows one file's diff line by line. It holds the next line's number before and after the change, or 0 before the first hunk.
type cursor struct{ before, after int }

// advance takes a line of the diff, and returns its numbers. A side that lacks the line has 0.
func (c *cursor) advance(line string) (at cursor) {
	switch {
	case strings.HasPrefix(line, "@@"):
		if header := hunkHeader().FindStringSubmatch(line); header != nil {
			c.before = firstLine(header[1], header[2])
			c.after = firstLine(header[3], header[4])
		}
	case c.after == 0:
	case line[0] == '+':
		at.after = c.after
		c.after++
	case line[0] == '-':
		at.before = c.before
		c.before++
	case line[0] == ' ' || line == "\n":
		at = *c
		c.before++
		c.after++
	}
	return at
}

// firstLine reads one side of a hunk's header. A side with no lines names the line before it.
func firstLine(start, count string) int {
	number, _ := strconv.Atoi(start) // The pattern took only digits.
	if count == "0" {
		return number + 1
	}
	return number
}

// numberer puts the new file's line numbers before the lines of one file's diff, which may come in pieces.
type numberer struct {
	cursor
	// every is 1, or more where only some lines have room for a number.
	every int
	// midLine says that the last piece ended within a line.
	midLine bool
}

// In a long run of lines that are this short, numbers could take a part past what an agent can be sent.
const (
	shortLineBytes = 6
	longRunBytes   = 4 << 10
)

func spacingFor(diff string) int {
	if len(diff) > longRunBytes && len(diff) < shortLineBytes*strings.Count(diff, "\n") {
		return 10
	}
	return 1
}

func (n *numberer) number(piece string) string {
	var numbered strings.Builder
	for line := range strings.Lines(piece) {
		if !n.midLine {
			numbered.WriteString(n.margin(line))
		}
		numbered.WriteString(line)
		n.midLine = !strings.HasSuffix(line, "\n")
	}
	return numbered.String()
}

// margin is a line's number, or as many spaces for a line that was removed.
func (n *numberer) margin(line string) string {
	at := n.advance(line)
	switch {
	case at.after > 0 && at.after%n.every == 0:
		return strconv.Itoa(at.after) + " "
	case at.before > 0 && n.every == 1:
		return strings.Repeat(" ", len(strconv.Itoa(n.after))+1)
	}
	return ""
}

// Numbered gives each line of a diff its number in the file as it is now.
func Numbered(diff string) string {
	var numbered strings.Builder
	for _, section := range Sections(diff) {
		numbers := numberer{every: spacingFor(section.Diff)}
		numbered.WriteString(numbers.number(section.Diff))
	}
	return numbered.String()
}

// Moved says where a line of the old file is after the section's edits. A line that was removed goes to what took its place.
func (s Section) Moved(line int) int {
	if line == 0 {
		return 0
	}
	var next cursor
	for text := range strings.Lines(s.Diff) {
		shift := next.after - next.before
		at := next.advance(text)
		switch {
		case at.before == line && at.after == 0:
			return next.after
		case at.before == line:
			return at.after
		case next.before > line:
			return max(1, line+shift)
		}
	}
	return max(1, line+next.after-next.before)
}

// OldFile is the file's name before the change.
func (s Section) OldFile() string {
	header, _, _ := strings.Cut(s.Diff, "\n@@ ")
	_, renamed, isRenamed := strings.Cut(header, "\nrename from ")
	if !isRenamed {
		return s.File
	}
	name, _, _ := strings.Cut(renamed, "\n")
	return unquote(name)
}

// StoredLines gives the text of each line that the section shows, by its number. It is empty where that is not the stored file's line.
func (s Section) StoredLines() map[int]string {
	// Only git's own diff has these headers: a notebook's and a decoded file's are of another text.
	header, _, _ := strings.Cut(s.Diff, "\n@@ ")
	if !strings.Contains(header, "\nindex ") {
		return nil
	}
	lines := map[int]string{}
	var next cursor
	for text := range strings.Lines(s.Diff) {
		if at := next.advance(text); at.after > 0 {
			lines[at.after] = strings.TrimRight(text[1:], "\r\n")
		}
	}
	return lines
}
