package text

import (
	"regexp"
	"sync"
)

// Pattern compiles a constant expression on first use. Every command, and its guardian, pays for what is compiled at start-up.
func Pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
