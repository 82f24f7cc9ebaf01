package config

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/pelletier/go-toml/v2/unstable"
)

// shape is the kind of value that a key takes, in the words of an error message.
type shape string

const (
	aString   shape = "a string"
	aList     shape = "a list of strings"
	anInteger shape = "a whole number"
	aNumber   shape = "a number"
	aBoolean  shape = "true or false"
	aDuration shape = "a duration in quotes"
	aTable    shape = "a table"
)

// tables lists the keys of each table. A star stands for a name of the user's choosing.
var tables = map[string]map[string]shape{
	"": {
		"checks": aList, "setup": aList, "relock": aList, "exclude": aList, "copy": aList, "focus": aList, "notify": aString, "budget": aNumber,
		"rounds": anInteger, "qa_retries": anInteger, "jobs": anInteger,
		"fix_minor": aBoolean, "prove": aBoolean, "builtin_skills": aBoolean, "sandbox": aBoolean, "serial_checks": aBoolean,
		"call_timeout": aDuration, "check_timeout": aDuration, "roles": aTable, "agents": aTable, "skills": aTable,
		"commit_prefix": aString, "signoff": aBoolean, "quick": aBoolean, "ask_from": aString, "deliver": aString, "forge": aTable,
		"retry_for": aDuration, "network": aList,
	},
	"roles":  {"planner": aString, "coder": aString, "qa": aString, "fixer": aString, "reviewers": aList},
	"skills": {"code": aString, "plan": aString, "architecture": aString, "design": aString},
	"forge":  {"kind": aString, "host": aString},
	"agents": {"*": aTable},
	"agents.*": {
		"kind": aString, "command": aList, "args": aList, "env": aTable, "effort": aString, "sub_agents": aBoolean, "price": aTable,
	},
	"agents.*.env":   {"*": aString},
	"agents.*.price": {"input": aNumber, "cached": aNumber, "output": aNumber},
}

// userOnly are the keys that choose what runs with the user's logins.
var userOnly = []string{"agents", "sandbox", "notify", "forge", "retry_for", "network"}

// An agent's name becomes part of file names.
var chosenName = regexp.MustCompile(`^\w[\w-]{0,127}$`)

// lookUp finds the shape of a key whose parents are known to be valid.
func lookUp(key []string, trusted bool) (shape, *problem) {
	if !trusted && slices.Contains(userOnly, key[0]) {
		return "", &problem{
			message: fmt.Sprintf("`%s` is not allowed in a repository's file, since a clone must not choose what runs with your logins", key[0]),
			cure:    "move it to ~/.config/twofold/config.toml or, if you trust this file, name it with --config",
		}
	}
	parents := slices.Clone(key[:len(key)-1])
	name := key[len(key)-1]
	if len(parents) > 1 && parents[0] == "agents" {
		parents[1] = "*"
	}
	table := tables[strings.Join(parents, ".")]
	if want, free := table["*"]; free {
		if !chosenName.MatchString(name) {
			return "", &problem{message: fmt.Sprintf("%q cannot be a name in [%s]", name, strings.Join(key[:len(key)-1], ".")),
				cure: "use letters, digits, - and _"}
		}
		return want, nil
	}
	if want, known := table[name]; known {
		return want, nil
	}
	return "", &problem{message: fmt.Sprintf("unknown key `%s`", strings.Join(key, ".")), cure: cureUnknown(name, table)}
}

func cureUnknown(name string, table map[string]shape) string {
	switch {
	case table == nil:
		return "remove it: the key before the last dot is not a table"
	case tables[""][name] != "":
		return fmt.Sprintf("move `%s` above the first [table]", name)
	case tables["roles"][name] != "":
		return fmt.Sprintf("move `%s` under [roles]", name)
	case tables["agents.*"][name] != "":
		return fmt.Sprintf("move `%s` under [agents.NAME], in your own config file", name)
	}
	return suggest(name, slices.Sorted(maps.Keys(table)))
}

func (s shape) fits(value *unstable.Node) bool {
	switch value.Kind {
	case unstable.String:
		_, err := time.ParseDuration(string(value.Data))
		return s == aString || s == aDuration && err == nil
	case unstable.Array:
		for items := value.Children(); items.Next(); {
			if items.Node().Kind != unstable.String {
				return false
			}
		}
		return s == aList
	case unstable.Integer:
		return s == anInteger || s == aNumber
	case unstable.Float:
		return s == aNumber
	case unstable.Bool:
		return s == aBoolean
	case unstable.Table, unstable.InlineTable:
		return s == aTable
	default:
		return false
	}
}

func (s shape) example(key []string) string {
	if s == aTable {
		return fmt.Sprintf("write [%s] on a line of its own, and its keys below", strings.Join(key, "."))
	}
	values := map[shape]string{aString: `"…"`, aList: `["…", "…"]`, anInteger: "3", aNumber: "2.5", aBoolean: "true", aDuration: `"30m"`}
	return fmt.Sprintf("write it like this: %s = %s", key[len(key)-1], values[s])
}
