package project

import (
	"strings"
	"testing"
)

func TestInCommitStyle(t *testing.T) {
	styled, plain := []string{"feat(api)!: drop v1", "fix: mend", "Start"}, []string{"fix: mend", "Start"}
	for _, c := range []struct {
		recent        []string
		subject, want string
	}{
		{nil, "Add the export", "Add the export"},
		{plain, "Add the export", "Add the export"},
		{styled, "Add the export.", "feat: add the export"},
		{styled, "Fix: Off by one", "fix: off by one"},
		{styled, "Rename Foo", "refactor: rename Foo"},
		{styled, "Ändere es", "feat: ändere es"},
		{styled, "docs(cli): tell of it", "docs(cli): tell of it"},
		{styled, "Merge branch 'main' into topic", "Merge branch 'main' into topic"},
	} {
		if got, _ := InCommitStyle(c.recent, c.subject, ""); got != c.want {
			t.Errorf("after %q, %q became %q, want %q", c.recent, c.subject, got, c.want)
		}
	}
	line, url := strings.Repeat("word ", 19)+"word", strings.Repeat("x", 120)
	if _, got := InCommitStyle(styled, "Add it", line+" more\n\n"+url); got != line+"\nmore\n\n"+url {
		t.Errorf("the body became %q", got)
	}
}
