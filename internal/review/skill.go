package review

import (
	"fmt"
	"io/fs"
	"os"

	"twofold/internal/issue"
	"twofold/internal/prompt"
	"twofold/internal/protocol"
	"twofold/internal/skill"
)

// NeedsSkill says that an issue is too large to fix with no guidance.
func NeedsSkill(i issue.Issue) bool {
	return i.FixKind != protocol.Trivial && (i.Decision == nil || i.Decision.Action != issue.Instruct)
}

// chooseSkill looks anew each time, and in the user's checkout: the worktree is the agents' to write.
func (l *Loop) chooseSkill() (chosen skill.Skill, why string, ok bool) {
	skills, warnings := skill.Discover(skill.PlacesFor(l.Repo.Path, l.Run.Config.BuiltinSkills))
	for _, warning := range warnings {
		l.Warn(warning)
	}
	return skill.Choose(skills, l.state.Type)
}

// exportSkill copies the chosen skill to where any fixer can read it. It returns nil if there is none.
func (l *Loop) exportSkill() (*prompt.Skill, error) {
	chosen, why, ok := l.chooseSkill()
	if !ok {
		l.Note("No skill was found, so fixes are made inline.")
		return nil, nil
	}
	l.Note(fmt.Sprintf("Fixing with the skill %s: %s.", chosen.Name, why))
	exported := &prompt.Skill{Name: chosen.Name, Body: chosen.Body, Dir: l.Scratch("skill")}
	if err := os.RemoveAll(exported.Dir); err != nil {
		return nil, err
	}
	if err := chosen.Export(exported.Dir); err != nil {
		return nil, fmt.Errorf("copying the skill %s: %w", chosen.Name, err)
	}
	return exported, fs.WalkDir(os.DirFS(exported.Dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && name != "SKILL.md" {
			exported.Files = append(exported.Files, name)
		}
		return err
	})
}
