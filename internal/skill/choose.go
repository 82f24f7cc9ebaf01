package skill

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"twofold/internal/protocol"
	"twofold/internal/text"
)

var keywords = map[protocol.TargetType][]string{
	protocol.TypePlan:         {"writing-plans", "executing-plans", "plan"},
	protocol.TypeArchitecture: {"architect", "architecture", "brainstorming", "design"},
	protocol.TypeDesign:       {"brainstorming", "writing-plans", "design"},
	protocol.TypeCode:         {"coder", "code-review", "implementation", "feature-dev"},
}

// passes are the searches, best first. Only the project's descriptions count:
// among the many skills that a user collects, one for slides or databases is sure to mention "design".
var passes = []struct {
	tiers []Tier
	field string
	of    func(Skill) string
}{
	{[]Tier{Project}, "name", Skill.ownName},
	{[]Tier{Project}, "description", func(s Skill) string { return s.Description }},
	{[]Tier{User, Plugin}, "name", Skill.ownName},
}

var owners = map[Tier]string{Project: "the project's", User: "your", Plugin: "a plugin's"}

var twofoldCommand = regexp.MustCompile(`\btwofold["']?[ \t]+(run|review|resume|decide|merge|--?\w)|/twofold:`)

// Choose picks the skill that best fits fixes to a type of target, and says why in a phrase.
func Choose(skills []Skill, kind protocol.TargetType) (chosen Skill, why string, ok bool) {
	for _, pass := range passes {
		for _, keyword := range keywords[kind] {
			matches := slices.DeleteFunc(slices.Clone(skills), func(s Skill) bool {
				return !slices.Contains(pass.tiers, s.Tier) || !hasWords(pass.of(s), keyword) || s.startsTwofold()
			})
			if len(matches) == 0 {
				continue
			}
			exact := slices.IndexFunc(matches, func(s Skill) bool { return strings.EqualFold(s.ownName(), keyword) })
			chosen = matches[max(exact, 0)]
			return chosen, fmt.Sprintf("it is %s skill, and its %s has %q", owners[chosen.Tier], pass.field, keyword), true
		}
	}
	for _, s := range skills {
		if s.Tier == Builtin && s.Name == "twofold-"+string(kind) {
			return s, "it is built in, and no project, user or plugin skill fits", true
		}
	}
	return Skill{}, "", false
}

// ownName leaves out the plugin's name, which all its skills share.
func (s Skill) ownName() string {
	if _, name, found := strings.Cut(s.Name, ":"); found && s.Tier == Plugin {
		return name
	}
	return s.Name
}

// startsTwofold keeps a fixer from starting a run inside a run.
func (s Skill) startsTwofold() bool {
	return strings.HasPrefix(s.Name, "twofold:") || hasWords(s.Name, "cross-review") || twofoldCommand.MatchString(s.Body)
}

func hasWords(s, keyword string) bool {
	spaced := func(s string) string { return " " + strings.Join(text.Words(s), " ") + " " }
	return strings.Contains(spaced(s), spaced(keyword))
}
