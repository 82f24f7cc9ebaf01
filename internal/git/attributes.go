package git

import (
	"bytes"
	"context"
	"path"
	"path/filepath"
	"strings"
)

// Attributes holds one attribute's value for each path that has it: "set", "unset" or the text after the "=".
type Attributes map[string]string

// Flag reads a yes-or-no attribute of a path.
func (a Attributes) Flag(path string) (value, specified bool) {
	switch a[path] {
	case "set", "true":
		return true, true
	case "unset", "false":
		return false, true
	}
	return false, false
}

// AttributeAt reads an attribute of the paths from a commit's own .gitattributes files, whatever is checked out.
func (d Dir) AttributeAt(ctx context.Context, commit ID, name string, paths []string) (Attributes, error) {
	mentioned, err := d.mentionsAttribute(ctx, commit, name, paths)
	if err != nil || !mentioned {
		return nil, err
	}
	// check-attr learnt to read a commit only in 2.40, so it is given an index.
	scratch, remove, err := scratchDir()
	if err != nil {
		return nil, err
	}
	defer remove()
	env := []string{"GIT_INDEX_FILE=" + filepath.Join(scratch, "index")}
	if _, _, err := d.do(ctx, call{args: []string{"read-tree", "--no-sparse-checkout", string(commit)}, env: env}); err != nil {
		return nil, err
	}
	return d.checkAttribute(ctx, call{args: []string{"check-attr", "--cached", "-z", "--stdin", name}, env: env}, paths)
}

// Attribute reads an attribute of the paths as the checked-out files give it.
func (d Dir) Attribute(ctx context.Context, name string, paths []string) (Attributes, error) {
	return d.checkAttribute(ctx, command("check-attr", "-z", "--stdin", name), paths)
}

func (d Dir) checkAttribute(ctx context.Context, check call, paths []string) (Attributes, error) {
	if len(paths) == 0 {
		return nil, nil
	}
	check.stdin = joinNUL(paths)
	output, _, err := d.do(ctx, check)
	found := Attributes{}
	// Each answer is a path, the attribute's name and its value.
	for fields := strings.Split(output, "\x00"); len(fields) >= 3; fields = fields[3:] {
		if fields[2] != "unspecified" {
			found[fields[0]] = fields[2]
		}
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
