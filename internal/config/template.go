package config

import (
	"fmt"
	"strings"
	"unicode"
)

const template = `# Twofold's settings for this repository. Every key is optional.

# Commands that must exit 0 before a change is merged. They run with sh -c at the root.
%s

# Commands that install what the checks need, in each new worktree.
%s

# Ignored files that a worktree needs, as gitignore patterns.
# copy = [".env"]

# budget = 20.0                  # stop a run at this many US dollars
# rounds = 3                     # review rounds before a run gives up
# focus = ["security", "tests"]  # a smaller, cheaper review team

# [roles]                        # AGENT or AGENT:MODEL
# coder = "claude:sonnet"
# reviewers = ["claude:opus", "codex"]
`

// Template is the file that `twofold init` writes.
func Template(checks, setup []string) string {
	return fmt.Sprintf(template, assignment("checks", checks, "make test"), assignment("setup", setup, "make deps"))
}

// assignment leaves an empty list as a comment, since writing [] would turn detection off for good.
func assignment(key string, commands []string, example string) string {
	if len(commands) == 0 {
		return "# " + assignment(key, []string{example}, "")
	}
	quoted := make([]string, len(commands))
	for i, command := range commands {
		quoted[i] = quote(command)
	}
	return fmt.Sprintf("%s = [%s]", key, strings.Join(quoted, ", "))
}

// quote is not strconv.Quote, some of whose escapes TOML lacks.
func quote(s string) string {
	var quoted strings.Builder
	for _, r := range s {
		switch {
		case r == '"' || r == '\\':
			quoted.WriteString(`\` + string(r))
		case unicode.IsControl(r):
			fmt.Fprintf(&quoted, `\u%04X`, r)
		default:
			quoted.WriteRune(r)
		}
	}
	return `"` + quoted.String() + `"`
}
