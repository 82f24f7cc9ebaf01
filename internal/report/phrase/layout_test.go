package phrase

import (
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"
)

func TestWrapFitsAndLosesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		prose := rapid.StringOf(rapid.RuneFrom([]rune("abc-/é日  \t\n"))).Draw(t, "prose")
		width := rapid.IntRange(2, 30).Draw(t, "width")
		lines := Wrap(prose, width)
		for _, line := range lines {
			if ansi.StringWidth(line) > width {
				t.Fatalf("%q is wider than %d", line, width)
			}
		}
		ink := func(s string) string { return strings.Join(strings.Fields(s), "") }
		if ink(strings.Join(lines, "")) != ink(prose) {
			t.Fatalf("got %q", lines)
		}
	})
}
