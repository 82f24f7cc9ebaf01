package config

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"twofold/internal/fault"
	"twofold/internal/text"
)

// layer is one file of settings.
type layer struct {
	name, content string
	// dir is where a relative path in an agent's command starts.
	dir string
	// trusted is false for the repository's file, which whoever made the clone wrote.
	trusted bool
}

// origin is where a key was written. Its line is counted only for an error.
type origin struct {
	layer  *layer
	offset int
}

func (o origin) fail(message, cure string) error {
	if o.layer != nil {
		message = fmt.Sprintf("%s:%d: %s", o.layer.name, 1+strings.Count(o.layer.content[:o.offset], "\n"), message)
	}
	return fault.New(fault.Config, text.Line(message, 1000), text.Line(cure, 1000))
}

// origins knows where each dotted key was last set.
type origins map[string]origin

// find falls back on the table around a key that is missing.
func (o origins) find(key string) origin {
	for {
		found, ok := o[key]
		dot := strings.LastIndex(key, ".")
		if ok || dot < 0 {
			return found
		}
		key = key[:dot]
	}
}

func (l *layer) apply(c *Config, seen origins) error {
	// The decoder matches keys in any letter case and tells no lines, so the keys are checked before it sees them.
	if err := l.scan(seen); err != nil {
		return err
	}
	// The decoder would replace a map that is written inline, so maps are merged by hand.
	agents := c.Agents
	skills := c.Skills
	c.Agents = nil
	c.Skills = nil
	if err := toml.Unmarshal([]byte(l.content), c); err != nil {
		where := l.name
		if located, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ := located.Position()
			where = fmt.Sprintf("%s:%d", l.name, line)
		}
		return fault.New(fault.Config, where+": "+text.Line(strings.TrimPrefix(err.Error(), "toml: "), 300),
			`write it as TOML, each key once, with text in straight quotes: checks = ["make test"]`)
	}
	for name, agent := range c.Agents {
		l.anchor(agent.Command)
		agents[name] = agent.over(agents[name])
	}
	c.Agents = agents
	if skills != nil {
		maps.Copy(skills, c.Skills)
		c.Skills = skills
	}
	return nil
}

// scan checks every key up to the first syntax error, which it leaves to the decoder.
func (l *layer) scan(seen origins) error {
	var parser unstable.Parser
	parser.Reset([]byte(l.content))
	var table []string
	for parser.NextExpression() {
		expression := parser.Expression()
		if expression.Kind != unstable.KeyValue {
			table = nil
		}
		key, err := l.scanKey(table, expression, seen)
		if err != nil {
			return err
		}
		if expression.Kind != unstable.KeyValue {
			table = key
		}
	}
	return nil
}

// scanKey checks a table's header or an assignment, and returns its whole key.
func (l *layer) scanKey(table []string, node *unstable.Node, seen origins) ([]string, error) {
	key := slices.Clone(table)
	here := origin{layer: l}
	var want shape
	for parts := node.Key(); parts.Next(); {
		key = append(key, string(parts.Node().Data))
		here.offset = int(parts.Node().Raw.Offset)
		var problem *problem
		want, problem = lookUp(key, l.trusted)
		if problem != nil {
			return nil, here.fail(problem.message, problem.cure)
		}
		if name := strings.Join(key, "."); seen[name].layer != l {
			seen[name] = here
		}
	}
	value := node
	if node.Kind == unstable.KeyValue {
		value = node.Value()
	}
	if !want.fits(value) {
		return nil, here.fail(fmt.Sprintf("`%s` must be %s", strings.Join(key, "."), want), want.example(key))
	}
	if value.Kind == unstable.InlineTable {
		for inner := value.Children(); inner.Next(); {
			if _, err := l.scanKey(key, inner.Node(), seen); err != nil {
				return nil, err
			}
		}
	}
	return key, nil
}

// anchor makes the paths in a command absolute, since the agent starts in a worktree.
func (l *layer) anchor(command []string) {
	for i, word := range command {
		// As in a shell, a plain name in first place is looked for on PATH.
		if filepath.IsAbs(word) || i == 0 && !strings.ContainsAny(word, "./") {
			continue
		}
		path := filepath.Join(l.dir, word)
		// A subcommand such as `test` may share its name with a directory.
		if info, err := os.Stat(path); err == nil && (!info.IsDir() || strings.Contains(word, "/")) {
			command[i] = path
		}
	}
}
