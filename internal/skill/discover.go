package skill

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"twofold/internal/protocol"
	"twofold/internal/text"
)

const (
	// Skills may be sorted into folders, this deep.
	maxDepth    = 3
	maxDirs     = 2000
	maxAllBytes = 8 << 20
	maxWarnings = 10
)

//go:embed builtin
var builtins embed.FS

// Discover reads every skill in places: the project's, the user's, plugins', then the built-in ones.
// Whatever cannot be read is passed over with a warning.
func Discover(places Places) (skills []Skill, warnings []string) {
	s := search{Places: places, visited: map[string]bool{}}
	s.readSettings()
	for _, shelf := range slices.Concat(places.ownShelves(), s.claudePlugins(), s.codexPlugins()) {
		s.walk(shelf, shelf.dir, maxDepth)
	}
	if places.Builtin {
		s.addBuiltins()
	}
	if more := len(s.warnings) - maxWarnings; more > 0 {
		s.warnings = append(s.warnings[:maxWarnings], "the search for skills passed over "+text.Count(more, "more file"))
	}
	if s.full() {
		s.warnings = append(s.warnings, fmt.Sprintf("the search for skills stopped at its limit of %d directories or %s", maxDirs, text.Size(maxAllBytes)))
	}
	return s.skills, s.warnings
}

type search struct {
	Places
	claude claudeSettings
	codex  codexSettings
	// visited holds real paths: one skill is often linked into both CLIs' directories.
	visited  map[string]bool
	bytes    int
	skills   []Skill
	warnings []string
}

func (s *search) full() bool { return len(s.visited) >= maxDirs || s.bytes >= maxAllBytes }

func (s *search) warn(path string, err error) {
	if onPath, ok := errors.AsType[*fs.PathError](err); ok {
		err = onPath.Err
	}
	s.warnings = append(s.warnings, text.Line(fmt.Sprintf("the search for skills passed over %s: %v", path, err), 600))
}

var errLeavesCheckout = errors.New("it links to a place outside the checkout")

func (s *search) walk(on shelf, parent string, depth int) {
	if depth == 0 {
		return
	}
	for _, dir := range s.subdirs(parent) {
		resolved, err := filepath.EvalSymlinks(dir)
		if err != nil || s.visited[resolved] || s.full() {
			continue
		}
		// A clone's link must not send the user's other files to a model.
		if on.tier == Project && !inside(resolved, s.Checkout) {
			s.warn(dir, errLeavesCheckout)
			continue
		}
		s.visited[resolved] = true
		path := filepath.Join(dir, fileName)
		if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
			s.walk(on, dir, depth-1)
		} else if err := s.add(on, dir); err != nil {
			s.warn(path, err)
		}
	}
}

func (s *search) add(on shelf, dir string) error {
	path := filepath.Join(dir, fileName)
	if target, err := filepath.EvalSymlinks(path); err == nil && on.tier == Project {
		switch {
		case !inside(target, s.Checkout):
			return errLeavesCheckout
		case !strings.EqualFold(filepath.Ext(target), ".md") || inside(target, below(s.Checkout, ".git")):
			return errors.New("it links to a file that is not one of the project's Markdown files")
		}
	}
	content, err := readRegular(path, maxSkillBytes)
	if err != nil {
		return err
	}
	skill, err := parse(content, filepath.Base(dir))
	if err != nil {
		return err
	}
	skill.Tier = on.tier
	skill.Dir = dir
	if on.plugin != "" {
		skill.Name = text.Line(on.plugin, maxNameBytes) + ":" + skill.Name
	}
	skill.Use = s.useOf(skill)
	s.skills = append(s.skills, skill)
	s.bytes += len(content)
	return nil
}

func (s *search) addBuiltins() {
	for _, kind := range protocol.TargetTypes {
		// The files are part of the program, and a test reads them all.
		content, _ := builtins.ReadFile("builtin/" + string(kind) + "/" + fileName)
		skill, _ := parse(string(content), string(kind))
		skill.Tier = Builtin
		s.skills = append(s.skills, skill)
	}
}

// subdirs lists directories and links to them, in name order, without hidden ones.
func (s *search) subdirs(parent string) (dirs []string) {
	if !isDir(parent) {
		return nil
	}
	entries, err := os.ReadDir(parent)
	if err != nil {
		s.warn(parent, err)
	}
	for _, entry := range entries {
		if dir := filepath.Join(parent, entry.Name()); !ignored(entry.Name()) && isDir(dir) {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

func ignored(name string) bool {
	return strings.HasPrefix(name, ".") || name == "node_modules" || name == "__pycache__"
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// inside reports whether path is dir or below it, once links are followed.
func inside(path, dir string) bool {
	resolve := func(name string) (string, error) {
		resolved, err := filepath.EvalSymlinks(name)
		if err != nil {
			return "", err
		}
		return filepath.Abs(resolved)
	}
	realPath, pathErr := resolve(path)
	realDir, dirErr := resolve(dir)
	relative, err := filepath.Rel(realDir, realPath)
	return errors.Join(pathErr, dirErr, err) == nil && filepath.IsLocal(relative)
}

// readRegular refuses a named pipe, on which a read would wait for ever.
func readRegular(path string, limit int) (string, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return "", errors.New("it is not a regular file")
	}
	return text.ReadFile(path, limit)
}
