package change

import (
	"path"
	"slices"
	"strings"

	"twofold/internal/protocol"
	"twofold/internal/text"
)

// IsDocument says whether a file is prose. Anything else is code, whatever its name.
func IsDocument(file string) bool {
	name := strings.ToLower(path.Base(file))
	switch path.Ext(name) {
	case ".md", ".markdown", ".mdx", ".rst", ".adoc", ".asciidoc", ".org":
		return true
	case ".txt":
		readByPrograms := []string{"cmakelists", "requirements", "constraints", "robots", "conanfile", "testdata/", "fixtures/"}
		return !slices.ContainsFunc(readByPrograms, func(word string) bool { return strings.Contains(strings.ToLower(file), word) })
	}
	// In lower case, a name with no extension is as likely to be a script.
	return name != path.Base(file) && slices.Contains([]string{"readme", "license", "licence", "copying", "notice", "changelog", "authors", "todo"}, name)
}

// HasCode says whether any of the files is code.
func HasCode(files []string) bool {
	return slices.ContainsFunc(files, func(file string) bool { return !IsDocument(file) })
}

// Shown lists the files that reviewers see. A picture or a data set beside a design does not make it code.
func (c Change) Shown() []string {
	inSections := map[string]bool{}
	for _, section := range c.Sections {
		inSections[section.File] = true
	}
	return slices.DeleteFunc(slices.Clone(c.Files), func(file string) bool {
		return !inSections[file] && slices.Contains([]Reason{Binary, Data, Excluded}, c.LeftOut[file])
	})
}

// Contents is what the type and the team of a review follow from.
type Contents struct {
	files   []string
	hasPlan bool
}

// ContentsOf takes the files that reviewers see, and the documents among them.
func ContentsOf(files []string, documents []Document) Contents {
	return Contents{files: files, hasPlan: hasPlan(documents)}
}

// TypeOf is Contents.Type where only the paths are known.
func TypeOf(files []string) protocol.TargetType {
	return ContentsOf(files, documentsAmong(files)).Type()
}

// TeamFor is Contents.Team where only the paths are known.
func TeamFor(kind protocol.TargetType, files []string, hasTask bool) []protocol.Focus {
	return ContentsOf(files, documentsAmong(files)).Team(kind, hasTask)
}

// Type says what kind of review the files call for.
func (c Contents) Type() protocol.TargetType {
	switch {
	case len(c.files) == 0 || HasCode(c.files):
		return protocol.TypeCode
	case c.hasPlan:
		return protocol.TypePlan
	case named(c.files, "design", "architecture", "spec"):
		return protocol.TypeArchitecture
	}
	return protocol.TypeDesign
}

// Team chooses the first side's reviewers. hasTask says that the change was made for a stated task.
func (c Contents) Team(kind protocol.TargetType, hasTask bool) []protocol.Focus {
	team := []protocol.Focus{protocol.FocusSecurity, protocol.FocusPerformance, protocol.FocusTests}
	if kind == protocol.TypeArchitecture || kind == protocol.TypeCode && len(components(c.files)) > 1 {
		team = append(team, protocol.FocusArchitecture)
	}
	if hasTask || kind == protocol.TypePlan || c.hasPlan || slices.ContainsFunc(c.files, isSpec) {
		team = append(team, protocol.FocusRequirements)
	}
	return team
}

// named says whether a document among the files has one of the words in its name.
func named(files []string, words ...string) bool {
	return slices.ContainsFunc(files, func(file string) bool {
		return IsDocument(file) && hasAny(text.Words(path.Base(file)), words...)
	})
}

// isSpec says whether a document states requirements, by its name or its folder.
func isSpec(file string) bool {
	return named([]string{file}, "spec", "requirements", "prd") || IsDocument(file) && hasAny(text.Words(path.Dir(file)), "specs")
}

// components finds the parts of a project that hold the code among files: top-level directories,
// looking through those that only hold others.
func components(files []string) map[string]bool {
	holders := []string{"src", "lib", "internal", "pkg", "cmd", "packages", "apps", "crates", "services", "modules"}
	found := map[string]bool{}
	for _, file := range files {
		dirs := strings.Split(path.Dir(file), "/")
		if IsDocument(file) || IsTestPath(file) || strings.HasPrefix(dirs[0], ".") {
			continue
		}
		if len(dirs) > 1 && slices.Contains(holders, dirs[0]) {
			dirs[0] += "/" + dirs[1]
		}
		found[dirs[0]] = true
	}
	return found
}

// IsTestPath says whether a path has the word test, tests or spec in it.
func IsTestPath(file string) bool {
	return slices.ContainsFunc(text.Words(file), func(word string) bool { return word == "test" || word == "tests" || word == "spec" })
}
