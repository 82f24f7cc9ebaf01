package change_test

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"twofold/internal/change"
)

func TestPartsFitAndLoseNothing(t *testing.T) {
	for name, large := range map[string]string{
		"hunks":    strings.Repeat("@@ -1 +1 @@\n-old\n+new\n", 40_000),
		"lines":    strings.Repeat("+a line\n", 100_000),
		"one line": "+" + strings.Repeat("€", 300_000) + "\n",
	} {
		const heading = "\n(the diff of large, continued)\n"
		parts := change.Change{Sections: []change.Section{{File: "a", Diff: "+a\n"}, {File: "large", Diff: large}, {File: "z", Diff: "+z\n"}}}.Parts()
		var whole strings.Builder
		var files []string
		for _, part := range parts {
			diff := strings.Join(part.Pieces(), "")
			if len(diff) > change.PartBytes+len(heading) || !utf8.ValidString(diff) {
				t.Errorf("%s: a part of %d bytes is too large or cuts a character", name, len(diff))
			}
			whole.WriteString(strings.ReplaceAll(diff, heading, ""))
			files = append(files, part.Files...)
		}
		if whole.String() != "+a\n"+large+"+z\n" || !slices.Equal(slices.Compact(files), []string{"a", "large", "z"}) {
			t.Errorf("%s: the %d parts do not add up to the diff", name, len(parts))
		}
	}
}

func TestExcerptNamesWhatItOmits(t *testing.T) {
	c := change.Change{Sections: []change.Section{{File: "large", Diff: "123456"}, {File: "unwanted", Diff: "1"}, {File: "small", Diff: "12"}}}
	if diff, omitted := c.Excerpt(5, func(file string) bool { return file != "unwanted" }); diff != "12" || !slices.Equal(omitted, []string{"large"}) {
		t.Errorf("got %q, %v", diff, omitted)
	}
}
