package config

import (
	"slices"
	"strings"
	"testing"
)

func TestALongListHasALineForEachCommand(t *testing.T) {
	checks := []string{strings.Repeat("a", 60), strings.Repeat("b", 60)}
	if c := load(t, Sources{Repository: Template(Detected{Checks: checks})}); !slices.Equal(c.Checks, checks) {
		t.Errorf("got %q", c.Checks)
	}
	nested := Template(Detected{Checks: checks, IsNested: true})
	if c := load(t, Sources{Repository: nested}); c.Checks != nil || !strings.Contains(nested, "\n#   \""+checks[1]+"\",\n# ]\n") {
		t.Errorf("got %q from:\n%s", c.Checks, nested)
	}
}
