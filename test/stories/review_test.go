package stories

import (
	"fmt"
	"strconv"

	"github.com/rogpeppe/go-internal/testscript"
)

func init() { commands["issue"] = issueIs }

// issue TITLE PATH VALUE... is json for the one issue on stdout that has this title.
func issueIs(ts *testscript.TestScript, negated bool, args []string) {
	count, err := strconv.Atoi(lookUp(ts, "issues.len"))
	ts.Check(err)
	var found []string
	for index := range count {
		if prefix := fmt.Sprintf("issues.%d.", index); lookUp(ts, prefix+"title") == args[0] {
			found = append(found, prefix)
		}
	}
	if len(found) != 1 {
		ts.Fatalf("%d issues have the title %q", len(found), args[0])
	}
	pairs := append([]string{}, args[1:]...)
	for at := 0; at < len(pairs); at += 2 {
		pairs[at] = found[0] + pairs[at]
	}
	jsonIs(ts, negated, pairs)
}
