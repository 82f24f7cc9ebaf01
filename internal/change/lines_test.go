package change_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"twofold/internal/change"
)

const twoHunks = `diff --git a/old.go b/new.go
rename from old.go
rename to new.go
--- a/old.go
+++ b/new.go
@@ -8,3 +8,4 @@ func f() {
 eight
-nine
+NINE
+++ more
 ten
@@ -20,2 +21 @@
--- twenty
 last
\ No newline at end of file
`

func TestLinesGetTheirNumberInTheNewFile(t *testing.T) {
	want := `diff --git a/old.go b/new.go
rename from old.go
rename to new.go
--- a/old.go
+++ b/new.go
@@ -8,3 +8,4 @@ func f() {
8  eight
  -nine
9 +NINE
10 +++ more
11  ten
@@ -20,2 +21 @@
   --- twenty
21  last
\ No newline at end of file
`
	if got := change.Numbered(twoHunks + twoHunks); got != want+want {
		t.Errorf("got\n%s", got)
	}
}

func TestNumbersGoOnFromPartToPart(t *testing.T) {
	var diff strings.Builder
	diff.WriteString("diff --git a/a b/a\n@@ -0,0 +1,50000 @@\n")
	for line := range 50_000 {
		fmt.Fprintf(&diff, "+line %d\n", line+1)
		if line == 10 {
			diff.WriteString("\\" + strings.Repeat("+", change.PartBytes) + "\n")
		}
	}
	numbered := regexp.MustCompile(`(?m)^(\d+) \+line (\d+)$`)
	count := 0
	for _, part := range (change.Change{Sections: change.Sections(diff.String())}).Parts() {
		for _, line := range numbered.FindAllStringSubmatch(part.Diff(), -1) {
			count++
			if line[1] != line[2] {
				t.Fatalf("got %q", line[0])
			}
		}
	}
	if count != 50_000 {
		t.Errorf("%d lines have a number", count)
	}
}

func TestNumbersKeepAPartOfTinyLinesWithinWhatAnAgentTakes(t *testing.T) {
	diff := "diff --git a/a b/a\n@@ -0,0 +1000000,400000 @@\n" + strings.Repeat("+\n", 400_000)
	for _, part := range (change.Change{Sections: change.Sections(diff)}).Parts() {
		if size := len(part.Diff()); size > 2*change.PartBytes {
			t.Errorf("a part has %d bytes", size)
		}
	}
}

func TestALineMovesWithTheEditsAboveIt(t *testing.T) {
	section := change.Sections(twoHunks)[0]
	for before, after := range map[int]int{0: 0, 3: 3, 8: 8, 9: 9, 10: 11, 15: 16, 20: 21, 21: 21, 30: 30} {
		if got := section.Moved(before); got != after {
			t.Errorf("line %d went to %d, want %d", before, got, after)
		}
	}
	if section.OldFile() != "old.go" {
		t.Errorf("it was %q", section.OldFile())
	}
}
