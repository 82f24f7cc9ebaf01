package rules

import (
	"slices"
	"testing"
)

func TestImportsAreOutsideCode(t *testing.T) {
	for markdown, want := range map[string]string{
		"@a\n- see @b and **@c_d.md**, (@e)": "a b c_d.md e",
		"- item\n    - nested @a":            "a",
		"规则：@a.md，还有 @文档/b.md。":              "a.md 文档/b.md",
		"a stray ` tick\n\n@a\n\nand ` one":  "a",
		"<rules>\n@a\n</rules>":              "a",
		"`<!--` @a `-->`":                    "a",
		"me@example.com `x @a` ``y ` @b``":   "",
		"```\n@a\n```\n~~~py\n@b\n~~~\n@c":   "c",
		"````\n```\n@a\n```\n````":           "",
		"- item\n  ```\n  @a\n  ```":         "",
		"text\n\n    @a\n\n> ```\n> @b":      "",
		"<!-- @a\n\n@b -->":                  "",
	} {
		var got []string
		for _, written := range importsIn(markdown) {
			got = append(got, bare(written))
		}
		if !slices.Equal(got, list(want)) {
			t.Errorf("%q: got %q", markdown, got)
		}
	}
}
