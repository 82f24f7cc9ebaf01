package project

import (
	"testing"
	"testing/fstest"
)

func TestUsesCommitlint(t *testing.T) {
	for _, c := range []struct {
		file, content string
		want          bool
	}{
		{"commitlint.config.mjs", "", true},
		{".commitlintrc.yaml", "", true},
		{".config/commitlintrc.json", "", true},
		{"package.json", `{"commitlint": {}}`, true},
		{"package.json", `{"scripts": {"commitlint": "true"}}`, false},
		{"examples/commitlint.config.js", "", false},
	} {
		if got := UsesCommitlint(fstest.MapFS{c.file: {Data: []byte(c.content)}}); got != c.want {
			t.Errorf("%s with %q: got %t", c.file, c.content, got)
		}
	}
}
