package project

import (
	"path"
	"slices"
	"strings"

	"twofold/internal/text"
)

const goEmbed = "//go:embed"

var (
	goEmbedLine   = text.Pattern(`(?m)^\s*` + goEmbed + `\s(.*)`)
	frontEndNames = strings.Fields(`ui web webui webapp www frontend client app dashboard`)
)

// addFrontEndBuilds has a Go module's setup build the front end that it embeds. Without that it does not compile.
func (all Units) addFrontEndBuilds(tree Tree) {
	l := all.mapped()
	isGo := func(unit Unit) bool { return unit.ecosystem == goLanguage }
	builders := all.where(func(unit int) bool { return len(all[unit].building) > 0 })
	if len(builders) == 0 || !slices.ContainsFunc(all, isGo) {
		return
	}
	for _, file := range tree.Search([]string{goEmbed}, ".go")[goEmbed] {
		module, inModule := l.nearest(file, goLanguage)
		if !inModule || isSample(path.Dir(file)) {
			continue
		}
		for _, missing := range missingEmbeds(tree, file) {
			if frontEnd, found := builders.builderOf(missing); found {
				all[module].Setup = joined(all[module].Setup, frontEnd.building)
			}
		}
	}
}

// missingEmbeds gives the patterns, from the root, that a Go file embeds and that match nothing in the tree.
func missingEmbeds(tree Tree, file string) (missing []string) {
	f := folder{Tree: tree, dir: path.Dir(file)}
	for _, line := range goEmbedLine().FindAllStringSubmatch(f.read(path.Base(file)), -1) {
		for _, word := range strings.Fields(line[1]) {
			pattern := strings.TrimPrefix(strings.Trim(word, "\"`"), "all:")
			isEmbedded := func(name string) bool { return matchesFileOrFolder(pattern, f.relative(name)) }
			if !slices.ContainsFunc(f.filesBelow(), isEmbedded) {
				missing = append(missing, f.pathOf(pattern))
			}
		}
	}
	return missing
}

func matchesFileOrFolder(glob, name string) bool {
	parts := splitPath(name)
	return matches(glob, path.Join(parts[:min(len(parts), depth(glob))]...))
}

// builderOf picks the package that writes the output: the innermost around it, the only one, or one named as front ends are.
func (all Units) builderOf(output string) (builder Unit, found bool) {
	holder, isHeld := all.mapped().nearest(output, node)
	named := slices.IndexFunc(all, func(unit Unit) bool { return slices.Contains(frontEndNames, path.Base(unit.dir)) })
	switch {
	case isHeld:
		return all[holder], true
	case len(all) == 1:
		return all[0], true
	case named >= 0:
		return all[named], true
	}
	return builder, false
}
