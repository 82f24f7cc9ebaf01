package review

import (
	"slices"
	"strings"
	"testing"

	"twofold/internal/protocol"
)

func TestOnlyAdditionsToATestModuleCount(t *testing.T) {
	const code, old, added = "fn limit() -> u8 { 9 }\n\n", "    #[test]\n    fn old() {}\n", "    #[test]\n    fn new() {}\n"
	module := func(body string) string { return "#[cfg(test)]\nmod tests {\n" + body + "}\n" }
	dressed := func(body string) string {
		return "#[cfg(all(test, unix))]\n#[allow(clippy::unwrap_used)]\npub(crate) mod tests {\n" + body + "}\n"
	}
	for name, c := range map[string]struct {
		before, after string
		want          bool
	}{
		"a test is added":          {code + module(old), code + module(old+added), true},
		"a module is added":        {code, code + module(added), true},
		"a module with attributes": {code + dressed(old), code + dressed(old+added), true},
		"nothing changes":          {code + module(old), code + module(old), false},
		"a test is replaced":       {code + module(old), code + module(added), false},
		"the code changes too":     {code + module(old), strings.Replace(code, "9", "0", 1) + module(old+added), false},
		"code follows the module":  {code + module(old), code + module(old+added) + "fn more() {}\n", false},
		"the module ends early":    {code + module(old), code + module(old+"}\nmod live {\n"), false},
		"code is taken into one":   {code, module(code), false},
		"not a test module":        {code, code + strings.Replace(module(added), "(test)", "(not(test))", 1), false},
	} {
		if got := addsToTestModule(c.before, c.after); got != c.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}

func TestAdditionsAreUnbrokenRunsOfLines(t *testing.T) {
	const patch = "diff --git a/a_test.go b/a_test.go\n--- a/a_test.go\n+++ b/a_test.go\n@@ -1,2 +1,4 @@\n+import\n kept\n-gone\n+one\r\n+++ two\n" +
		"diff --git a/b_test.go b/b_test.go\nnew file mode 100644\n--- /dev/null\n+++ b/b_test.go\n@@ -0,0 +1 @@\n+\uFEFFwhole\n\\ No newline at end of file\n"
	want := []addition{{"a_test.go", false, []string{"import\n", "one\n++ two\n"}}, {"b_test.go", true, []string{"whole\n"}}}
	got := additions(protocol.Evidence{Test: patch})
	if !slices.EqualFunc(got, want, func(a, b addition) bool {
		return a.file == b.file && a.newFile == b.newFile && slices.Equal(a.blocks, b.blocks)
	}) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
