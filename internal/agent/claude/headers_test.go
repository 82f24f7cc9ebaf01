package claude

import "testing"

func TestAHelpersHeadersReplaceThoseOfTheirName(t *testing.T) {
	if got, ok := mergeHeaders("x-team: red\nX-Other: 1", `{"X-Team": "blue"}`); !ok || got != "X-Other: 1\nX-Team: blue" {
		t.Errorf("got %q, %t", got, ok)
	}
	for _, output := range []string{"", "X-Team: blue", `{"X-Team": 1}`, `{"X-Team": "blue\nHost: other"}`} {
		if got, ok := mergeHeaders("", output); ok {
			t.Errorf("%q gave %q", output, got)
		}
	}
}
