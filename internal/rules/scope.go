package rules

import (
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"go.yaml.in/yaml/v4"
)

// Each pair of braces multiplies the work of matching.
const maxBraces = 6

var (
	frontMatter = regexp.MustCompile(`(?s)^---[ \t]*\n(.*?)\n---[ \t]*(\n|$)`)
	// "- **/*.ts" is not YAML, but it is how many rules are written.
	unquotedGlob = regexp.MustCompile(`(?m)^([ \t]*-[ \t]+|paths:[ \t]+)([*{!][^'\n]*?)([ \t]+#.*)?$`)
	// A comma between braces belongs to its pattern.
	onePattern = regexp.MustCompile(`(?:\{[^}]*\}|[^,])+`)
)

// scope is the patterns under `paths:`. Without any, a rule is for every file.
type scope []string

// scopeIn gives no scope where it cannot read one: a rule too many does less harm than a lost one.
func scopeIn(rule string) (patterns scope) {
	front := frontMatter.FindStringSubmatch(rule)
	if front == nil {
		return nil
	}
	paths := pathsIn(unquotedGlob.ReplaceAllString(front[1], "$1'$2'"))
	for _, pattern := range onePattern.FindAllString(paths, -1) {
		pattern = strings.TrimSpace(pattern)
		if pattern == "" || !doublestar.ValidatePattern(pattern) || strings.Count(pattern, "{") > maxBraces {
			return nil
		}
		patterns = append(patterns, pattern)
	}
	return patterns
}

// pathsIn gives the patterns with commas between them, whether they are written so or as a list.
func pathsIn(front string) string {
	var list struct {
		Paths []string `yaml:"paths"`
	}
	if yaml.Unmarshal([]byte(front), &list) == nil {
		return strings.Join(list.Paths, ",")
	}
	var line struct {
		Paths string `yaml:"paths"`
	}
	if yaml.Unmarshal([]byte(front), &line) == nil {
		return line.Paths
	}
	return ""
}

// coversAny takes the patterns as relative to a folder.
func (s scope) coversAny(folder string, files []string) bool {
	return slices.ContainsFunc(files, func(file string) bool {
		below, inside := strings.CutPrefix(file, folder+"/")
		return (inside || folder == "") && s.covers(below)
	})
}

// covers reads the patterns as .gitignore does: the last one that matches decides, and a ! excludes.
func (s scope) covers(file string) bool {
	isCovered := strings.HasPrefix(s[0], "!")
	for _, pattern := range s {
		pattern, excludes := strings.CutPrefix(pattern, "!")
		if matches(pattern, file) {
			isCovered = !excludes
		}
	}
	return isCovered
}

// matches finds a pattern with no slash at any depth. One that matches a folder matches all in it.
func matches(pattern, file string) bool {
	pattern = strings.TrimSuffix(pattern, "/")
	if !strings.Contains(pattern, "/") {
		pattern = "**/" + pattern
	}
	pattern = strings.TrimPrefix(strings.TrimPrefix(pattern, "./"), "/")
	// Brackets are also how web frameworks name folders: app/[id].
	literalBrackets := strings.NewReplacer("[", `\[`, "]", `\]`).Replace(pattern)
	return slices.ContainsFunc([]string{pattern, pattern + "/**", literalBrackets, literalBrackets + "/**"}, func(glob string) bool {
		return doublestar.MatchUnvalidated(glob, file)
	})
}
