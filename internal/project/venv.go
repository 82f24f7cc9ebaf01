package project

import (
	"bufio"
	"errors"
	"io"
	"path/filepath"
	"regexp"
	"strings"

	"twofold/internal/text"
)

var (
	// Elsewhere a .pth file may be a model's weights.
	editableInstall = text.Pattern(`(^|/)(site|dist)-packages/([^/]*\.pth|[^/]*\.egg-link|__editable__[^/]*finder\.py)$`)
	// Installers put the interpreter on the second line if its path is long or has a space.
	interpreterLines = text.Pattern(`^#!.*(\n'''exec' .*)?`)
)

// pathMover rewrites the checkout's path to the worktree's in the files of a virtual environment that hold it as text.
type pathMover struct {
	// checkout matches the checkout's path, and captures the characters around it.
	checkout *regexp.Regexp
	worktree string
}

// newPathMover knows the checkout by its real path, and as the caller spells it.
func newPathMover(spelling string, both trees) pathMover {
	spellings := regexp.QuoteMeta(strings.ToValidUTF8(both.checkout, "\uFFFD"))
	if filepath.IsAbs(spelling) {
		spellings += "|" + regexp.QuoteMeta(strings.ToValidUTF8(filepath.Clean(spelling), "\uFFFD"))
	}
	// The bounds keep /code/shop from matching in /code/shop-old or /old/code/shop.
	pattern := `(?m)(^|[\s'"=:!(])(?:` + spellings + `)($|[/\r'":)])`
	return pathMover{checkout: regexp.MustCompile(pattern), worktree: both.worktree}
}

func (m pathMover) mentionsCheckout(text string) bool { return m.checkout.MatchString(text) }

func (m pathMover) move(text string) string {
	return m.checkout.ReplaceAllString(text, "${1}"+strings.ReplaceAll(m.worktree, "$", "$$")+"${2}")
}

// content gives what the copy of a file holds.
func (m pathMover) content(entry copyEntry, original io.Reader) (io.Reader, error) {
	isScript := isEnvironmentScript(entry)
	isActivate := isScript && strings.HasPrefix(filepath.Base(entry.name), "activate")
	switch {
	case isActivate || editableInstall().MatchString(entry.name):
		text, err := io.ReadAll(original)
		return strings.NewReader(m.move(string(text))), err
	case isScript:
		return m.moveInterpreter(original)
	}
	return original, nil
}

// moveInterpreter looks only at the start of the file, which may be a large program.
func (m pathMover) moveInterpreter(script io.Reader) (io.Reader, error) {
	reader := bufio.NewReader(script)
	start, err := reader.Peek(reader.Size())
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	lines := string(interpreterLines().Find(start))
	_, err = reader.Discard(len(lines))
	return io.MultiReader(strings.NewReader(m.move(lines)), reader), err
}

// isEnvironmentScript reports whether the file lies in the bin folder of a virtual environment.
func isEnvironmentScript(entry copyEntry) bool {
	folder := filepath.Dir(entry.name)
	if filepath.Base(folder) != "bin" {
		return false
	}
	name := filepath.Base(filepath.Dir(folder))
	return name == ".venv" || name == "venv" || isPresent(filepath.Join(entry.source, "../../pyvenv.cfg"))
}
