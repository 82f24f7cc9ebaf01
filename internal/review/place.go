package review

import (
	"cmp"
	"fmt"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"twofold/internal/protocol"
)

// reviewedFiles are the files that a finding can be about.
type reviewedFiles struct {
	worktree string
	// roots are the absolute paths that stand for the repository, the worktree's first.
	roots []string
	// changed includes deleted files, which the worktree lacks.
	changed []string
}

func (r *round) reviewedFiles() reviewedFiles {
	files := reviewedFiles{worktree: r.reading.Dir(), roots: []string{r.reading.Dir()}, changed: slices.Concat(r.change.Files, r.whole.Files)}
	if resolved, err := filepath.EvalSymlinks(r.reading.Dir()); err == nil {
		files.roots = append(files.roots, resolved)
	}
	files.roots = append(files.roots, r.Repo.Path)
	return files
}

// place gives a finding the path that the repository has for its file.
// One that points elsewhere keeps its finding but loses its place.
func (f reviewedFiles) place(found protocol.Finding) protocol.Finding {
	found.Line = max(found.Line, 0)
	if found.File == "" {
		return found
	}
	named := found.File
	file, lines := f.read(named)
	if !isInRepository(file) {
		found.Detail += fmt.Sprintf("\n(The reviewer named %q, which is not in the repository.)", named)
		found.File = ""
		found.Line = 0
		return found
	}
	found.File = file
	found.Line = cmp.Or(found.Line, lines.first)
	if lines.first > 0 && (found.Line < lines.first || found.Line > lines.last) {
		found.Detail += fmt.Sprintf("\n(The reviewer also named %q.)", named)
	}
	return found
}

// read prefers the most literal reading that names a file: a project may well have a folder called b.
func (f reviewedFiles) read(named string) (file string, lines lineRange) {
	if literal := f.relative(named); f.has(literal) {
		return literal, lineRange{}
	}
	bare, lines := cutLines(unquote(named))
	bare = unquote(bare)
	file = f.relative(bare)
	slashed := f.relative(strings.ReplaceAll(bare, `\`, "/"))
	for _, reading := range []string{file, slashed, strings.TrimPrefix(slashed, "b/"), strings.TrimPrefix(slashed, "a/")} {
		if f.has(reading) {
			return reading, lines
		}
	}
	if fromRoot := strings.TrimPrefix(file, "/"); slices.Contains(f.changed, fromRoot) {
		return fromRoot, lines
	}
	// A finding may be about a file that ought to exist.
	return file, lines
}

func (f reviewedFiles) relative(name string) string {
	name = path.Clean(name)
	for _, root := range f.roots {
		if below, ok := strings.CutPrefix(name, root+"/"); ok {
			return below
		}
	}
	return name
}

func (f reviewedFiles) has(file string) bool {
	if !isInRepository(file) {
		return false
	}
	_, err := os.Lstat(filepath.Join(f.worktree, file))
	return err == nil || slices.Contains(f.changed, file)
}

func isInRepository(file string) bool {
	first, _, _ := strings.Cut(file, "/")
	return filepath.IsLocal(file) && !strings.EqualFold(first, ".git")
}

// unquote takes a path out of quotes, backticks or a file URL.
func unquote(name string) string {
	name = strings.Trim(name, "`'\" \t\r\n")
	address, isURL := strings.CutPrefix(name, "file://")
	if !isURL {
		return name
	}
	unescaped, _ := url.PathUnescape(address)
	return cmp.Or(unescaped, address)
}

// lineRange is zero where no line is named.
type lineRange struct{ first, last int }

// linesAfterPath are the ways to write lines after a path. Each captures the path, the first line and any last one.
var linesAfterPath = []*regexp.Regexp{
	regexp.MustCompile(`^(.+?): ?L?(\d+)(?::\d+)?(?:[-–]L?(\d+)(?::\d+)?)?(?:, ?\d+(?:-\d+)?)*:?$`), // app.py:3, :3:14, :1-3, :3,9
	regexp.MustCompile(`^(.+?)#L(\d+)(?:C\d+)?(?:-L?(\d+)(?:C\d+)?)?$`),                             // app.py#L3, #L1-L3
	regexp.MustCompile(`(?i)^(.+?)[,:]? \(?lines? (\d+)(?:[-–](\d+))?\)?$`),                         // app.py, line 3; app.py (lines 1-3)
	regexp.MustCompile(`^(.+?\.\w+)\((\d+)()(?:, ?\d+)?\)$`),                                        // app.cs(3,14)
}

func cutLines(named string) (file string, lines lineRange) {
	for _, form := range linesAfterPath {
		parts := form.FindStringSubmatch(named)
		if parts == nil {
			continue
		}
		first, err := strconv.Atoi(parts[2])
		if err != nil {
			return parts[1], lineRange{}
		}
		last, _ := strconv.Atoi(parts[3]) // 0 for a single line.
		return parts[1], lineRange{first: first, last: max(first, last)}
	}
	return named, lineRange{}
}
