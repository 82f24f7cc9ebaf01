package codex

import (
	"fmt"
	"strings"
	"unicode"
)

// quote writes a TOML string. All but control characters stay as they are: Codex ignores
// a key that does not match a path byte for byte, and refuses JSON's surrogate escapes.
func quote(s string) string {
	var quoted strings.Builder
	for _, r := range s {
		if r == '"' || r == '\\' || unicode.IsControl(r) {
			fmt.Fprintf(&quoted, `\u%04X`, r)
		} else {
			quoted.WriteRune(r)
		}
	}
	return `"` + quoted.String() + `"`
}

// table writes an inline table. Names go inside one, since -c splits its key at every dot, quoted or not.
func table(entries ...string) string { return "{" + strings.Join(entries, ",") + "}" }

func entry(name, value string) string { return quote(name) + "=" + value }

func array(values ...string) string { return "[" + strings.Join(values, ",") + "]" }
