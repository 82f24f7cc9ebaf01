package git

import (
	"bytes"
	"context"
	"path"
	"path/filepath"
	"strings"

	"twofold/internal/proc"
	"twofold/internal/safefile"
)

// Attribute is the state of a yes-or-no attribute on a path.
type Attribute int

// The states.
const (
	Unspecified Attribute = iota
	Set
	Unset
)

// AttributeAt reads an attribute of the paths from a commit's own .gitattributes files, whatever is checked out.
func (d Dir) AttributeAt(ctx context.Context, commit ID, name string, paths []string) (map[string]Attribute, error) {
	mentioned, err := d.mentionsAttribute(ctx, commit, name, paths)
	if err != nil || !mentioned {
		return nil, err
	}
	// check-attr learnt to read a commit only in 2.40, so it is given an index.
	scratch, remove, err := safefile.TempDir("twofold-index-")
	if err != nil {
		return nil, err
	}
	defer proc.RemoveOnDeath(scratch)()
	defer remove()
	env := []string{"GIT_INDEX_FILE=" + filepath.Join(scratch, "index")}
	if _, _, err := d.do(ctx, call{args: []string{"read-tree", "--no-sparse-checkout", string(commit)}, env: env}); err != nil {
		return nil, err
	}
	output, _, err := d.do(ctx, call{args: []string{"check-attr", "--cached", "-z", "--stdin", name}, env: env, stdin: joinNUL(paths)})
	states := map[string]Attribute{"set": Set, "true": Set, "unset": Unset, "false": Unset}
	found := map[string]Attribute{}
	// Each answer is a path, the attribute's name and its value.
	for fields := strings.Split(output, "\x00"); len(fields) >= 3; fields = fields[3:] {
		found[fields[0]] = states[fields[2]]
	}
	return found, err
}

// mentionsAttribute spares most repositories the reading of a whole tree.
func (d Dir) mentionsAttribute(ctx context.Context, commit ID, name string, paths []string) (mentioned bool, err error) {
	var files []string
	seen := map[string]bool{}
	for _, file := range paths {
		for folder := path.Dir(file); !seen[folder]; folder = path.Dir(folder) {
			seen[folder] = true
			if !strings.ContainsAny(folder, "\r\n") {
				files = append(files, string(commit)+":"+path.Join(folder, ".gitattributes"))
			}
		}
	}
	err = d.Peek(ctx, files, MaxFileBytes, func(_ int, content []byte, _ int) {
		mentioned = mentioned || bytes.Contains(content, []byte(name))
	})
	return mentioned, err
}
