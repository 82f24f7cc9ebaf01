package githubtest

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const (
	oldSide = "LEFT"
	newSide = "RIGHT"
)

// span is a run of lines. An empty one lies just after its start.
type span struct{ start, count int }

func (s span) has(line int) bool { return line >= s.start && line < s.start+s.count }

type hunk struct{ before, after span }

// diff has the hunks of each file.
type diff map[string][]hunk

var hunkHeader = regexp.MustCompile(`^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@`)

func (r *Repository) diff(args ...string) diff {
	hunks := diff{}
	var file string
	isHeader := false
	for line := range strings.SplitSeq(r.git(append([]string{"diff", "--no-prefix"}, args...)...), "\n") {
		if strings.HasPrefix(line, "diff --git ") {
			isHeader = true
		} else if numbers := hunkHeader.FindStringSubmatch(line); numbers != nil {
			isHeader = false
			hunks[file] = append(hunks[file], hunk{parseSpan(numbers[1], numbers[2]), parseSpan(numbers[3], numbers[4])})
		} else if isHeader && (strings.HasPrefix(line, "--- ") || strings.HasPrefix(line, "+++ ")) {
			file = cmp.Or(parseName(line[len("--- "):]), file)
		}
	}
	return hunks
}

func parseSpan(start, count string) span {
	first, _ := strconv.Atoi(start)
	length, _ := strconv.Atoi(cmp.Or(count, "1"))
	return span{first, length}
}

// parseName is empty for the side on which a file is not there.
func parseName(name string) string {
	name = strings.TrimSuffix(name, "\t")
	if name == "/dev/null" {
		return ""
	}
	if unquoted, err := strconv.Unquote(name); err == nil {
		return unquoted
	}
	return name
}

// shows says whether both lines lie in one hunk.
func (d diff) shows(file, side string, first, last int) bool {
	return slices.ContainsFunc(d[file], func(each hunk) bool {
		lines := each.after
		if side == oldSide {
			lines = each.before
		}
		return lines.has(first) && lines.has(last)
	})
}

// move is where a line has gone in a diff without context, or 0 if it was changed.
func (d diff) move(file string, line int) int {
	moved := line
	for _, each := range d[file] {
		if each.before.has(line) {
			return 0
		}
		if each.before.start < line {
			moved += each.after.count - each.before.count
		}
	}
	return moved
}
