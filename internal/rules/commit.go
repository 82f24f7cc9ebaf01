package rules

import (
	"bytes"
	"context"
	"errors"
	"maps"
	"path"
	"slices"

	"twofold/internal/git"
)

// maxPreloaded bounds the memory that a commit's rules take before it is known which of them apply.
const maxPreloaded = 200

// commit is the files of one commit.
type commit struct {
	files map[string]git.TreeFile
	// folders has the names in each.
	folders map[string][]string
	blobs   map[git.ID][]byte
	peek    func(blobs []string, visit func(index int, start []byte, size int)) error
	// failure is why the commit could not be listed.
	failure error
}

// newCommit takes two git processes: one for the names, and one for the files that have a rule's name.
func newCommit(ctx context.Context, dir git.Dir, id git.ID) *commit {
	c := &commit{files: map[string]git.TreeFile{}, folders: map[string][]string{".": nil}, blobs: map[git.ID][]byte{}}
	c.peek = func(blobs []string, visit func(int, []byte, int)) error {
		return dir.Peek(ctx, blobs, readBytes, visit)
	}
	all, err := dir.WholeTree(ctx, id)
	var likely []string
	for _, one := range all {
		c.files[one.Path] = one
		c.enter(one.Path)
		if (isRuleFile(one.Path) || one.Path == reviewFile) && len(likely) < maxPreloaded {
			likely = append(likely, string(one.Blob))
		}
	}
	c.failure = errors.Join(err, c.load(likely))
	return c
}

// enter puts a name into its folder, and a new folder into its own.
func (c *commit) enter(name string) {
	folder := path.Dir(name)
	names, isKnown := c.folders[folder]
	c.folders[folder] = append(names, path.Base(name))
	if !isKnown {
		c.enter(folder)
	}
}

func (c *commit) load(blobs []string) error {
	return c.peek(blobs, func(index int, start []byte, _ int) { c.blobs[git.ID(blobs[index])] = bytes.Clone(start) })
}

func (c *commit) lstat(name string) (node, error) {
	found, isFile := c.files[name]
	_, isFolder := c.folders[name]
	switch {
	case c.failure != nil:
		return node{}, c.failure
	case isFolder:
		return node{kind: folder}, nil
	case !isFile || found.Mode == git.SubmoduleMode:
		return node{}, errMissing
	case found.Mode != git.LinkMode:
		return node{kind: regular}, nil
	}
	target, err := c.head(name)
	return node{kind: link, target: string(target)}, err
}

func (c *commit) list(folder string) ([]string, error) {
	return slices.Sorted(slices.Values(c.folders[folder])), nil
}

func (c *commit) head(name string) ([]byte, error) {
	blob := c.files[name].Blob
	if content, isLoaded := c.blobs[blob]; isLoaded {
		return content, nil
	}
	err := c.load([]string{string(blob)})
	content, isLoaded := c.blobs[blob]
	if err == nil && !isLoaded {
		return nil, errors.New("this clone lacks its content; fetch it")
	}
	return content, err
}

func (c *commit) standing(string) (standing, error) { return tracked, nil }

func (c *commit) names() ([]string, error) { return slices.Collect(maps.Keys(c.files)), c.failure }
