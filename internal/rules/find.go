package rules

import (
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

const (
	claudeFile   = "CLAUDE.md"
	localFile    = "CLAUDE.local.md"
	agentsFile   = "AGENTS.md"
	overrideFile = "AGENTS.override.md"
	geminiFile   = "GEMINI.md"
	reviewFile   = "REVIEW.md"
	claudeFolder = ".claude"

	// A link may lead the search of a rules folder into a whole tree.
	maxRuleFolders = 500
)

// candidate is a place where rules may be.
type candidate struct {
	path string
	// folder is the part of the repository that it speaks of. It is empty for all of it.
	folder string
	// mayBeScoped marks a file of a rules folder, whose front matter can name the paths that it is for.
	mayBeScoped bool
}

// isRuleFile says whether the CLIs look for a file of this name.
func isRuleFile(name string) bool {
	name = "/" + name
	return slices.Contains([]string{claudeFile, localFile, agentsFile, overrideFile, geminiFile}, path.Base(name)) ||
		strings.Contains(name, "/.claude/rules/") || strings.HasSuffix(name, "/.claude/rules") || strings.HasSuffix(name, "/.claude/")
}

type finder struct {
	files    view
	problems *problems
	searched map[string]bool
	found    []candidate
}

// find lists the candidates, the most general first. Stored answers have a hash of the rules in this order.
func find(files view, from Source, work job, problems *problems) []candidate {
	f := finder{files: files, problems: problems, searched: map[string]bool{}}
	if from.ClaudeHome != "" {
		f.addClaudeFolder(absolute(from.ClaudeHome), "")
	}
	if from.CodexHome != "" {
		f.addAgentsFile(absolute(from.CodexHome), "")
	}
	if from.GeminiHome != "" {
		f.add(absolute(from.GeminiHome), geminiFile, "")
	}
	for _, folder := range append([]string{""}, f.foldersFor(work)...) {
		dir := files.inRepository(folder)
		f.add(dir, claudeFile, folder)
		f.addAgentsFile(dir, folder)
		f.add(dir, geminiFile, folder)
		f.addClaudeFolder(filepath.Join(dir, claudeFolder), folder)
		f.add(dir, localFile, folder)
	}
	return f.found
}

func absolute(dir string) string {
	whole, err := filepath.Abs(dir)
	if err != nil {
		return dir
	}
	return whole
}

func (f *finder) foldersFor(work job) []string {
	if work.isKnown() {
		return foldersAbove(work.files)
	}
	all, err := f.files.repository.names()
	if err != nil {
		f.problems.passOver("the repository's folders", err)
	}
	ruleFiles := slices.DeleteFunc(all, func(name string) bool { return !isRuleFile(name) })
	// What is in a .claude folder speaks of the folder above.
	return slices.DeleteFunc(foldersAbove(ruleFiles), func(folder string) bool {
		return slices.Contains(strings.Split(folder, "/"), claudeFolder)
	})
}

func (f *finder) add(dir, name, folder string) {
	f.found = append(f.found, candidate{path: filepath.Join(dir, name), folder: folder})
}

// addAgentsFile lets an override take the place of AGENTS.md, unless it is empty.
func (f *finder) addAgentsFile(dir, folder string) {
	f.add(dir, overrideFile, folder)
	override, err := f.files.open(filepath.Join(dir, overrideFile), user)
	if err != nil || override.text == "" {
		f.add(dir, agentsFile, folder)
	}
}

func (f *finder) addClaudeFolder(dir, folder string) {
	f.add(dir, claudeFile, folder)
	f.addRulesFolder(filepath.Join(dir, "rules"), folder)
}

func (f *finder) addRulesFolder(dir, folder string) {
	resolved, names, err := f.files.list(dir)
	// Two folders of the repository may link to the same rules.
	key := folder + "\x00" + resolved
	switch {
	case errors.Is(err, errMissing) || errors.Is(err, errNoFolder) || f.searched[key]:
		return
	case err != nil:
		f.problems.passOver(f.files.nameOf(dir), err)
		return
	case len(f.searched) == maxRuleFolders:
		f.problems.passOver(f.files.nameOf(dir), fmt.Errorf("only %d rules folders are searched", maxRuleFolders))
		return
	}
	f.searched[key] = true
	for _, name := range names {
		below := filepath.Join(dir, name)
		if strings.EqualFold(path.Ext(name), ".md") {
			f.found = append(f.found, candidate{path: below, folder: folder, mayBeScoped: true})
		} else if !strings.EqualFold(name, ".git") {
			f.addRulesFolder(below, folder)
		}
	}
}
