package rules

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// reader turns candidates into documents. It gives each file, and each text, once.
type reader struct {
	files    view
	problems *problems
	// visited holds paths without links.
	visited map[string]bool
	texts   map[string]bool
}

func newReader(files view, problems *problems) *reader {
	return &reader{files: files, problems: problems, visited: map[string]bool{}, texts: map[string]bool{"": true}}
}

// readAll gives the rules that apply to a job and, if its files are not known, those that may.
func (r *reader) readAll(candidates []candidate, work job) (certain, possible []Document) {
	var undecided []candidate
	for _, one := range candidates {
		paths := r.scopeOf(one)
		switch {
		case !work.isKnown() && (one.folder != "" || paths != nil):
			undecided = append(undecided, one)
		case paths == nil || paths.coversAny(one.folder, work.files):
			certain = append(certain, r.read(one)...)
		}
	}
	for _, one := range undecided {
		possible = append(possible, r.read(one)...)
	}
	return certain, possible
}

func (r *reader) scopeOf(one candidate) scope {
	if !one.mayBeScoped {
		return nil
	}
	opened, err := r.files.open(one.path, user)
	if err != nil {
		return nil // Reading it gives the warning.
	}
	return scopeIn(opened.text)
}

// read gives a candidate's document, and then those that it imports.
func (r *reader) read(one candidate) []Document {
	opened, err := r.files.open(one.path, user)
	name := r.files.nameOf(one.path)
	switch {
	case errors.Is(err, errMissing):
		return nil
	case err != nil:
		r.problems.passOverFile(name, opened.path, err)
		return nil
	}
	return r.take(opened, one.path, Document{Path: name})
}

// take completes the document of a file that was reached by a path.
func (r *reader) take(opened file, reachedBy string, document Document) (documents []Document) {
	if r.visited[opened.path] {
		return nil
	}
	if len(r.visited) == maxFiles {
		r.problems.passOver(document.Path, fmt.Errorf("only %d files of rules are read; join or remove some", maxFiles))
		return nil
	}
	r.visited[opened.path] = true
	if !r.texts[opened.text] && !pointsToSibling(opened.text) {
		r.texts[opened.text] = true
		document.Text = opened.text
		documents = append(documents, document)
	}
	for _, written := range importsIn(opened.text) {
		imported, path, err := r.openImport(written, opened, reachedBy)
		switch {
		case err == nil:
			documents = append(documents, r.take(imported, path, Document{Path: r.files.nameOf(path), ImportedBy: document.Path})...)
		case !namesNoFile(err) || looksLikeFile(written):
			r.problems.passOverFile(fmt.Sprintf("%s, which %s imports,", bare(written), document.Path), imported.path, err)
		}
	}
	return documents
}

// pointsToSibling knows a file that only imports the other CLI's, and a link to it where git checks links out as text.
func pointsToSibling(content string) bool {
	target := strings.TrimPrefix(strings.TrimPrefix(content, "@"), "./")
	return target == agentsFile || target == claudeFile
}

// openImport looks beside the importing file, and then beside the link to it.
func (r *reader) openImport(written string, in file, reachedBy string) (imported file, path string, err error) {
	for _, spelling := range slices.Compact([]string{written, bare(written)}) {
		for _, dir := range slices.Compact([]string{filepath.Dir(in.path), filepath.Dir(reachedBy)}) {
			path = r.pathOf(spelling, dir)
			imported, err = r.files.open(path, in.author)
			if !errors.Is(err, errMissing) {
				return imported, path, err
			}
		}
	}
	return imported, path, err
}

func (r *reader) pathOf(written, dir string) string {
	if below, inHome := strings.CutPrefix(written, "~/"); inHome && r.files.home != "" {
		return filepath.Join(r.files.home, below)
	}
	if filepath.IsAbs(written) {
		return filepath.Clean(written)
	}
	return filepath.Join(dir, written)
}

func namesNoFile(err error) bool { return errors.Is(err, errMissing) || errors.Is(err, errNoFile) }
