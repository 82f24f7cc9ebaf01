package rules

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"twofold/internal/text"
)

const (
	// Past this many warnings, the rest are only named.
	maxWarnings     = 20
	maxWarningBytes = 2000
)

// problems is what the user is to be told.
type problems struct{ all []problem }

type problem struct {
	name    string
	warning string
	// path is the file that was passed over, if it is known.
	path string
}

func (p *problems) add(one problem) {
	if !slices.Contains(p.all, one) {
		p.all = append(p.all, one)
	}
}

func (p *problems) passOver(name string, cause error) { p.passOverFile(name, "", cause) }

func (p *problems) passOverFile(name, path string, cause error) {
	if onPath, ok := errors.AsType[*fs.PathError](cause); ok {
		cause = onPath.Err
	}
	p.add(problem{name: name, path: path, warning: fmt.Sprintf("The rules in %s were passed over: %v.", name, cause)})
}

func (p *problems) cut(name string) {
	p.add(problem{name: name, warning: fmt.Sprintf(
		"The end of %s was cut: agents get %s of one file of rules, and %s of all. Shorten it, or move parts into .claude/rules with `paths:`.",
		name, text.Size(maxFileBytes), text.Size(maxAllBytes))})
}

func (p *problems) onlyNamed(names []string) {
	listed := strings.Join(names, ", ")
	p.add(problem{name: listed, warning: "An agent whose files were not known yet had no room for some rules, and was only told where they are: " + listed + "."})
}

// warnings says nothing of a file that was refused on one way to it, and read on another.
func (p *problems) warnings(read map[string]bool) (lines []string) {
	var others []string
	for _, one := range p.all {
		switch {
		case read[one.path]:
		case len(lines) < maxWarnings:
			lines = append(lines, text.Line(one.warning, maxWarningBytes))
		default:
			others = append(others, strings.TrimSuffix(one.name, ","))
		}
	}
	if len(others) > 0 {
		lines = append(lines, text.Line("More rules were cut or passed over: "+strings.Join(others, "; ")+".", maxWarningBytes))
	}
	return lines
}
