// Package skill finds the skills that Claude Code and Codex keep, and chooses one to guide a fixer.
package skill

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"twofold/internal/text"
)

// Tier says whose a skill is.
type Tier string

// The tiers.
const (
	Project Tier = "project"
	User    Tier = "user"
	Plugin  Tier = "plugin"
	Builtin Tier = "builtin"
)

// Use says when a skill may guide a fixer.
type Use int

// The uses.
const (
	Automatic Use = iota
	// OnlyIfNamed is for a skill that only a person may start, such as one that deploys.
	OnlyIfNamed
	Off
)

// Skill is one SKILL.md. A plugin's is named PLUGIN:SKILL. A built-in one has no Dir.
type Skill struct {
	Name, Body string
	Tier       Tier
	Use        Use
	Dir        string
}

const (
	fileName = "SKILL.md"
	// The body goes into the fixer's prompt whole.
	maxSkillBytes = 128 << 10
	maxNameBytes  = 100
)

type frontMatter struct {
	Name   string `yaml:"name"`
	Manual string `yaml:"disable-model-invocation"`
}

var (
	frontMatterStart = regexp.MustCompile(`^---[ \t]*\n`)
	frontMatterEnd   = regexp.MustCompile(`(?m)^---[ \t]*$`)
	// "description: Use when: …" is not YAML, but it is how many skills are written.
	plainProse = regexp.MustCompile(`(?m)^(description|argument-hint):[ \t]+([^"'|>\s].*)$`)
)

// parse reads a SKILL.md. Front matter is optional; without a name there, the skill has its directory's.
func parse(content, dirName string) (Skill, error) {
	if strings.ContainsRune(content, 0) {
		return Skill{}, errors.New("it is not text; save it as UTF-8")
	}
	var front frontMatter
	body := strings.TrimSpace(content)
	if start := frontMatterStart.FindString(body); start != "" {
		parts := frontMatterEnd.Split(body[len(start):], 2)
		if len(parts) < 2 {
			return Skill{}, errors.New("its front matter never ends; close it with a line of ---")
		}
		var err error
		front, err = parseFrontMatter(parts[0])
		if err != nil {
			return Skill{}, fmt.Errorf("its front matter is not the YAML of a skill: %w", err)
		}
		body = strings.TrimSpace(parts[1])
	}
	if body == "" {
		return Skill{}, errors.New("it holds no instructions")
	}
	skill := Skill{Name: text.Line(cmp.Or(strings.TrimSpace(front.Name), dirName), maxNameBytes), Body: body}
	if strings.EqualFold(front.Manual, "true") {
		skill.Use = OnlyIfNamed
	}
	return skill, nil
}

func parseFrontMatter(source string) (front frontMatter, err error) {
	// The blank line stands for the opening ---, so that an error gives the file's own line.
	err = yaml.Unmarshal([]byte("\n"+source), &front)
	if err == nil {
		return front, nil
	}
	quoted := plainProse.ReplaceAllStringFunc(source, func(line string) string {
		key, value, _ := strings.Cut(line, ":")
		return key + ": " + strconv.Quote(value)
	})
	if yaml.Unmarshal([]byte(quoted), &front) == nil {
		return front, nil
	}
	return frontMatter{}, err
}
