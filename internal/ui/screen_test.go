package ui

import (
	"regexp"
	"strconv"
	"strings"
	"testing"
	"unicode"

	"github.com/charmbracelet/x/ansi"
)

var (
	colours  = regexp.MustCompile(`\x1b\[[0-9;]*m`)
	controls = regexp.MustCompile(`(?s)\x1b\[\??([\d;]*)([A-Za-z])|.`)
)

// replay returns what a terminal of endless height shows after the output. It knows only the sequences that the live view may send.
func replay(t *testing.T, output string) string {
	t.Helper()
	rows, y, x := [][]rune{nil}, 0, 0
	for _, match := range controls.FindAllStringSubmatch(output, -1) {
		switch sequence, command := match[0], match[2]; {
		case command == "m", command == "h", command == "l":
		case command == "A":
			count, _ := strconv.Atoi(match[1])
			y -= max(count, 1)
		case command == "J":
			rows = rows[:y+1]
			fallthrough
		case command == "K":
			rows[y] = rows[y][:min(x, len(rows[y]))]
		case sequence == "\r":
			x = 0
		case sequence == "\n":
			if x, y = 0, y+1; y == len(rows) {
				rows = append(rows, nil)
			}
		case unicode.IsControl([]rune(sequence)[0]):
			t.Fatalf("unexpected %q in %q", sequence, output)
		default:
			if x == len(rows[y]) {
				rows[y] = append(rows[y], 0)
			}
			rows[y][x] = []rune(sequence)[0]
			x++
		}
	}
	var lines []string
	for _, row := range rows {
		lines = append(lines, string(row))
	}
	return strings.Join(lines, "\n")
}

// shown checks that lines fit the screen and hold nothing but text and colours, and returns the text.
func shown(t *testing.T, lines []string, screen size) string {
	t.Helper()
	if len(lines) > screen.height {
		t.Errorf("%d lines on a screen of %v", len(lines), screen)
	}
	acts := func(r rune) bool { return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) }
	for _, line := range lines {
		if ansi.StringWidth(line) > screen.width || strings.ContainsFunc(colours.ReplaceAllString(line, ""), acts) {
			t.Errorf("%q on a screen of %v", line, screen)
		}
	}
	return ansi.Strip(strings.Join(lines, "\n"))
}

func wantAll(t *testing.T, got string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(got, want) {
			t.Errorf("missing %q in:\n%s", want, got)
		}
	}
}

func wantNone(t *testing.T, got string, unwanted ...string) {
	t.Helper()
	for _, bad := range unwanted {
		if strings.Contains(got, bad) {
			t.Errorf("found %q in:\n%s", bad, got)
		}
	}
}

var screens = []size{{1, 1}, {5, 3}, {20, 6}, {50, 24}, {72, 4}, {80, 24}, {200, 60}}
