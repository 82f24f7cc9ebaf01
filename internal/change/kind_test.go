package change_test

import (
	"fmt"
	"strings"
	"testing"

	"twofold/internal/change"
	"twofold/internal/protocol"
)

func TestTypeOf(t *testing.T) {
	for files, want := range map[string]protocol.TargetType{
		"docs/PLAN.md":           protocol.TypePlan,
		"releaseTasks.txt":       protocol.TypePlan,
		"design-plan.md":         protocol.TypePlan,
		"api_spec.rst README.md": protocol.TypeArchitecture,
		"planet.md":              protocol.TypeDesign,
		"plan/notes.md":          protocol.TypeDesign,
		"TODO":                   protocol.TypeDesign,
		"bin/todo":               protocol.TypeCode,
		"plan.go":                protocol.TypeCode,
		"plan.md main.go":        protocol.TypeCode,
		"requirements.txt":       protocol.TypeCode,
		"CMakeLists.txt":         protocol.TypeCode,
		"":                       protocol.TypeCode,
	} {
		if got := change.TypeOf(strings.Fields(files)); got != want {
			t.Errorf("%q is %s, want %s", files, got, want)
		}
	}
}

func TestTeamFor(t *testing.T) {
	for _, c := range []struct {
		files   string
		hasTask bool
		extra   string
	}{
		{"internal/a/x.go internal/a/y.go tests/x.go docs/x.md .github/ci.yml", false, "[]"},
		{"internal/a/x.go internal/b/y.go", false, "[architecture]"},
		{"web/x.js api/y.go", true, "[architecture requirements]"},
		{"plan.md", false, "[requirements]"},
		{"design.md", false, "[architecture]"},
		{"spec.md", false, "[architecture requirements]"},
	} {
		files := strings.Fields(c.files)
		if team := change.TeamFor(change.TypeOf(files), files, c.hasTask); fmt.Sprint(team[:3], team[3:]) != "[security performance tests] "+c.extra {
			t.Errorf("%s: got %v", c.files, team)
		}
	}
}
