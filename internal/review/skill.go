package review

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"twofold/internal/issue"
	"twofold/internal/prompt"
	"twofold/internal/run"
	"twofold/internal/skill"
)

// guide is the skill that was chosen for a fixer, and why.
type guide struct {
	skill.Skill
	why string
}

// findGuide returns nil if there is no skill to use. It looks anew each time, and in the user's checkout:
// the worktree is the agents' to write.
func (l Loop) findGuide() (found *guide, warnings []string) {
	current := l.run()
	kind := l.progress().Type
	named := current.Config().Skills[kind]
	// A name is looked up even with nothing to fix, so that a wrong one shows early.
	isNeeded := named != "" || len(current.IssuesIn(l.stage, issue.Open)) > 0
	if current.Subject() == run.ReadOnlyReview || !isNeeded {
		return nil, nil
	}
	skills, warnings := skill.Discover(skill.PlacesFor(l.Repo.Path, current.Config().BuiltinSkills || named != ""))
	if named == "" {
		chosen, why, ok := skill.Choose(skills, kind)
		if !ok {
			return nil, warnings
		}
		return &guide{Skill: chosen, why: why}, warnings
	}
	chosen, err := skill.Named(skills, named)
	if err != nil {
		return nil, append(warnings, fmt.Sprintf("The skill %q, which [skills] names for %s, cannot be used: %v. No other takes its place. "+
			"Add or mend the skill; or correct the name, and give `twofold resume` --reconfigure.", named, kind, err))
	}
	return &guide{Skill: chosen, why: fmt.Sprintf("[skills] names it for %s, and it is a %s skill", kind, chosen.Tier)}, warnings
}

// exportSkill copies the fixer's skill to where any agent can read it. It returns nil if there is none.
func (f fixer) exportSkill() (*prompt.Skill, error) {
	chosen := f.guide
	if chosen == nil {
		f.Journal.Note("No skill was found, so fixes are made inline.")
		return nil, nil
	}
	f.Journal.Note(fmt.Sprintf("Fixing with the skill %s: %s.", chosen.Name, chosen.why))
	exported := &prompt.Skill{Name: chosen.Name, Body: chosen.Body, Dir: filepath.Join(f.run().ScratchDir(), "skill")}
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
