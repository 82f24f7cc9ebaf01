package git

import (
	"bytes"
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// Ending is what ends every line of a file.
type Ending string

// The endings. A file with both, or with neither, has none.
const (
	LF   Ending = "\n"
	CRLF Ending = "\r\n"
)

// Apply gives every line this ending.
func (e Ending) Apply(content []byte) []byte {
	plain := bytes.ReplaceAll(content, []byte(CRLF), []byte(LF))
	return bytes.ReplaceAll(plain, []byte(LF), []byte(e))
}

// endings are those of one tracked file.
type endings struct {
	index, disk Ending
	// declared says that an attribute has git convert the file.
	declared bool
}

func (d Dir) lineEndings(ctx context.Context, env, paths []string) (map[string]endings, error) {
	names := map[string]Ending{"i/lf": LF, "w/lf": LF, "i/crlf": CRLF, "w/crlf": CRLF}
	found := map[string]endings{}
	for batch := range slices.Chunk(paths, pathsPerCommand) {
		entries, err := d.fields(ctx, call{args: append([]string{"ls-files", "-z", "--eol", "--"}, batch...), env: env})
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			// "i/ENDING w/ENDING attr/ATTRIBUTES", a tab and the path.
			described, path, _ := strings.Cut(entry, "\t")
			words := strings.Fields(described)
			found[path] = endings{index: names[words[0]], disk: names[words[1]], declared: strings.HasPrefix(words[2], "attr/text")}
		}
	}
	return found, nil
}

// SwappedLineEndings returns those of paths in which every line has another ending than in the index,
// and would be committed so. It gives the ending that each had.
func (d Dir) SwappedLineEndings(ctx context.Context, paths []string) (map[string]Ending, error) {
	all, err := d.lineEndings(ctx, nil, paths)
	converts := sync.OnceValue(func() bool { return d.convertsLineEndings(ctx) })
	swapped := map[string]Ending{}
	for path, file := range all {
		toLF := file.index == CRLF && file.disk == LF
		toCRLF := file.index == LF && file.disk == CRLF
		if toLF || toCRLF && !file.declared && !converts() {
			swapped[path] = file.index
		}
	}
	return swapped, err
}

func (d Dir) convertsLineEndings(ctx context.Context) bool {
	setting, _ := d.line(ctx, question("config", "--type=bool-or-str", "core.autocrlf"))
	return setting == "true" || setting == "input"
}

// undoConversion gives files back the endings that they had on disk, where git changed them in writing and no edit did.
func (d Dir) undoConversion(ctx context.Context, env []string, before map[string]endings) error {
	after, err := d.lineEndings(ctx, env, slices.Collect(maps.Keys(before)))
	for path, now := range after {
		old := before[path]
		if old.index == now.index && old.disk != now.disk && old.disk != "" && now.disk != "" {
			file := filepath.Join(d.Path, path)
			err = errors.Join(err, old.disk.Rewrite(file, file+".twofold"))
		}
	}
	return err
}

// Rewrite gives a file this ending in one step, by way of a draft on the same file system.
func (e Ending) Rewrite(file, draft string) error {
	info, err := os.Stat(file)
	if err != nil {
		return err
	}
	content, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	if err := errors.Join(os.WriteFile(draft, e.Apply(content), info.Mode()), os.Chmod(draft, info.Mode())); err != nil {
		return errors.Join(err, os.Remove(draft))
	}
	return os.Rename(draft, file)
}
