package skill

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"twofold/internal/protocol"
	"twofold/internal/text"
)

// fittingNames are the names of skills that guide fixes, best first. A * stands for any beginning.
// One shared word says too little: canvas-design makes posters, and deep-review only reports.
var fittingNames = map[protocol.TargetType][]string{
	protocol.TypePlan:         {"writing-plans", "executing-plans", "plan"},
	protocol.TypeArchitecture: {"architect", "*-architect", "architecture", "brainstorming", "design"},
	protocol.TypeDesign:       {"brainstorming", "writing-plans", "design"},
	protocol.TypeCode:         {"coder", "*-coder", "code-review", "implementation", "feature-dev"},
}

var owners = map[Tier]string{Project: "the project's", User: "your", Plugin: "a plugin's"}

var twofoldCommand = regexp.MustCompile(`\btwofold["']?[ \t]+(run|review|resume|decide|merge|--?\w)|/twofold:`)

// Choose picks the skill whose name best fits fixes to a type of target, and says why in a phrase.
func Choose(skills []Skill, kind protocol.TargetType) (chosen Skill, why string, ok bool) {
	usable := slices.DeleteFunc(slices.Clone(skills), func(s Skill) bool { return s.Use != Automatic || s.startsTwofold() })
	for _, tiers := range [][]Tier{{Project}, {User, Plugin}} {
		for _, name := range fittingNames[kind] {
			for _, s := range usable {
				if slices.Contains(tiers, s.Tier) && s.fits(name) {
					return s, fmt.Sprintf("it is %s skill, and its name fits %s reviews", owners[s.Tier], kind), true
				}
			}
		}
	}
	for _, s := range usable {
		if s.Tier == Builtin && s.Name == "twofold-"+string(kind) {
			return s, "it is built in, and no project, user or plugin skill fits", true
		}
	}
	return Skill{}, "", false
}

// Named finds the skill that the user asked for, by its name, its directory's, or its name within its plugin.
// Of several with one name the project's comes first, then the user's.
func Named(skills []Skill, name string) (Skill, error) {
	for _, nameOf := range []func(Skill) string{Skill.fullName, Skill.dirName, Skill.ownName} {
		matches := slices.DeleteFunc(slices.Clone(skills), func(s Skill) bool { return !strings.EqualFold(nameOf(s), name) })
		if len(matches) == 0 {
			continue
		}
		found := matches[0]
		switch rivals := namesOf(matches); {
		case found.Tier == Plugin && len(rivals) > 1:
			return Skill{}, errors.New("it could be any of " + text.List(rivals))
		case found.Use == Off:
			return Skill{}, errors.New("it is turned off in the settings of Claude Code or Codex")
		case found.startsTwofold():
			return Skill{}, errors.New("it would start Twofold inside a run")
		}
		return found, nil
	}
	return Skill{}, errors.New("no skill has that name; there are " + text.List(namesOf(skills)))
}

// namesOf keeps the order, and gives each name once.
func namesOf(skills []Skill) (names []string) {
	for _, s := range skills {
		if !slices.Contains(names, s.Name) {
			names = append(names, s.Name)
		}
	}
	return names
}

func (s Skill) fits(name string) bool {
	own := strings.ToLower(s.ownName())
	if ending, anyBeginning := strings.CutPrefix(name, "*"); anyBeginning {
		return strings.HasSuffix(own, ending)
	}
	return own == name
}

func (s Skill) fullName() string { return s.Name }

func (s Skill) dirName() string { return filepath.Base(s.Dir) }

// ownName leaves out the plugin's name, which all its skills share.
func (s Skill) ownName() string {
	if _, name, found := strings.Cut(s.Name, ":"); found && s.Tier == Plugin {
		return name
	}
	return s.Name
}

// startsTwofold keeps a fixer from starting a run inside a run.
func (s Skill) startsTwofold() bool {
	return strings.HasPrefix(s.Name, "twofold:") || strings.EqualFold(s.ownName(), "cross-review") || twofoldCommand.MatchString(s.Body)
}
