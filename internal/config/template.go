package config

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"
)

const template = `# Twofold's settings for this repository. Every key is optional.
%s
# Commands that must exit 0 before a change is merged. They run with sh -c at the root.
%s

# Commands that install what the checks need, in each new worktree.
%s

# Commands that bring the lock files up to date after a change to a manifest.
%s

# Ignored files that a worktree needs, as gitignore patterns.
# copy = [".env"]

# budget = 20.0                  # stop a run at this many US dollars
# rounds = 3                     # review rounds before a run gives up
# quick = true                   # one reviewer on each side, not a team
# ask_from = "high"              # list lesser disputes, and do not stop for them

# Who does what: AGENT or AGENT:MODEL.
%s
`

const nestedNote = `
# Projects lie below the root, so these lists are comments: as long as checks is not set,
# a run uses only the commands of the projects that its change can affect.
`

// lineWidth is where a list gets a line for each command.
const lineWidth = 100

// Detected are the commands that were found. IsNested says that some checks run only for some changes.
type Detected struct {
	Checks, Setup, Relock []string
	IsNested              bool
	// Roles is nil for the defaults. They are written as a comment, unless NeedsRoles says that a run would fail without them.
	Roles      *Roles
	NeedsRoles bool
}

// Template is the file that `twofold init` writes.
func Template(found Detected) string {
	// An empty list is left as a comment, since writing [] would turn detection off for good.
	line := func(key string, commands []string, example string) string {
		switch {
		case len(commands) == 0:
			return "# " + assignment(key, []string{example})
		case found.IsNested:
			return asComment(assignment(key, commands))
		}
		return assignment(key, commands)
	}
	note := ""
	if found.IsNested {
		note = nestedNote
	}
	roles := strings.TrimSuffix(cmp.Or(found.Roles, new(Default().Roles)).Block(), "\n")
	if !found.NeedsRoles {
		roles = asComment(roles)
	}
	return fmt.Sprintf(template, note,
		line("checks", found.Checks, "make test"), line("setup", found.Setup, "make deps"), line("relock", found.Relock, "go mod tidy"), roles)
}

func asComment(lines string) string { return "# " + strings.ReplaceAll(lines, "\n", "\n# ") }

func assignment(key string, commands []string) string {
	quoted := make([]string, len(commands))
	for i, command := range commands {
		quoted[i] = quote(command)
	}
	if oneLine := fmt.Sprintf("%s = [%s]", key, strings.Join(quoted, ", ")); len(oneLine) <= lineWidth || len(quoted) == 1 {
		return oneLine
	}
	return fmt.Sprintf("%s = [\n  %s,\n]", key, strings.Join(quoted, ",\n  "))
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
