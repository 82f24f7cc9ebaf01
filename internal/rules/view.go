package rules

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"twofold/internal/text"
)

// author is who chose a path. Anyone may have written a repository, so it can name only what it holds itself.
type author int

const (
	repository author = iota
	// user is for Twofold's own search, and for what no clone can bring: a file outside the checkout, or an ignored one.
	user
)

const maxLinks = 40

var (
	errMissing    = errors.New("there is no such file; correct the name")
	errBrokenLink = errors.New("its link leads to no file; mend or remove the link")
	errNoFile     = errors.New("it is not a regular file")
	errNoFolder   = errors.New("it is not a folder")
	errNoText     = errors.New("it is not text; save it as UTF-8")
	errInGit      = errors.New("it leads into .git")
	errOutside    = errors.New("the repository may not point outside the checkout; import it from a CLAUDE.local.md that git ignores")
	errIgnored    = errors.New("the repository may not point to what git ignores; commit it, or import it from a CLAUDE.local.md that git ignores")
	errNoProse    = errors.New("a file that git does not track must end in .md or .txt, so that no secret is sent")
)

// view is the file system as rules see it: the checkout's part may be a commit, and private files are guarded.
type view struct {
	root       string
	home       string
	repository repositoryTree
}

// place is where a path leads.
type place struct {
	node
	// path is absolute, and has no links.
	path string
	// chosenBy is the repository if it wrote the path, or any link on the way.
	chosenBy author
}

// file is a file that may be sent.
type file struct {
	path   string
	text   string
	author author
}

func (v view) inRepository(name string) string { return filepath.Join(v.root, name) }

// nameOf is how agents and the user are told of a path.
func (v view) nameOf(path string) string {
	if name, inside := relativeTo(v.root, path); inside {
		return name
	}
	if name, inside := relativeTo(v.home, path); inside {
		return "~/" + name
	}
	return path
}

func relativeTo(dir, path string) (name string, inside bool) {
	name, err := filepath.Rel(dir, path)
	return name, err == nil && filepath.IsLocal(name)
}

// treeOf says which tree holds a path, and under what name.
func (v view) treeOf(path string) (tree, string) {
	if name, inside := relativeTo(v.root, path); inside {
		return v.repository, name
	}
	return disk{root: "/"}, path
}

func (v view) standingOf(path string) (standing, error) {
	name, inside := relativeTo(v.root, path)
	isGit := func(part string) bool { return strings.EqualFold(part, ".git") }
	switch {
	case !inside:
		return outside, nil
	case slices.ContainsFunc(strings.Split(name, "/"), isGit):
		return untracked, errInGit
	}
	return v.repository.standing(name)
}

// open reads the file that a path leads to, if its author may name it.
func (v view) open(path string, by author) (file, error) {
	found, err := v.follow(path, by)
	if err != nil {
		return file{}, err
	}
	opened := file{path: found.path}
	if found.kind != regular {
		return opened, errNoFile
	}
	stands, err := v.admit(found)
	if stands != tracked && !isProse(found.path) {
		return opened, errNoProse
	}
	if err != nil {
		return opened, err
	}
	holder, name := v.treeOf(found.path)
	raw, err := holder.head(name)
	if err != nil {
		return opened, err
	}
	opened.text = strings.TrimSpace(text.Decode(raw))
	opened.author = stands.author()
	if strings.ContainsRune(opened.text, 0) {
		return opened, errNoText
	}
	return opened, nil
}

func isProse(path string) bool {
	return slices.Contains([]string{".md", ".markdown", ".mdc", ".mdx", ".txt"}, strings.ToLower(filepath.Ext(path)))
}

// list gives the names in the folder that a path leads to.
func (v view) list(path string) (resolved string, names []string, err error) {
	found, err := v.follow(path, user)
	if err != nil {
		return "", nil, err
	}
	if found.kind != folder {
		return "", nil, errNoFolder
	}
	if _, err := v.admit(found); err != nil {
		return "", nil, err
	}
	holder, name := v.treeOf(found.path)
	names, err = holder.list(name)
	return found.path, names, err
}

// admit keeps the repository from naming what is private.
func (v view) admit(found place) (standing, error) {
	stands, err := v.standingOf(found.path)
	switch {
	case err != nil || found.chosenBy == user:
		return stands, err
	case stands == outside:
		return stands, errOutside
	case stands == ignored:
		return stands, errIgnored
	}
	return stands, nil
}

// follow resolves an absolute path one part at a time, because a commit's links are not the disk's, and each link has an author.
func (v view) follow(path string, by author) (place, error) {
	at := place{node: node{kind: folder}, path: "/", chosenBy: by}
	if name, inside := relativeTo(v.root, path); inside {
		at.path = v.root
		path = name
	}
	ifMissing := errMissing
	links := 0
	for parts := strings.Split(path, "/"); len(parts) > 0; {
		next := filepath.Join(at.path, parts[0])
		parts = parts[1:]
		holder, name := v.treeOf(next)
		found, err := holder.lstat(name)
		switch {
		case errors.Is(err, errMissing):
			return at, ifMissing
		case err != nil:
			return at, err
		case found.kind != link:
			at.node = found
			at.path = next
			continue
		case links == maxLinks:
			return at, errBrokenLink
		}
		links++
		stands, err := v.standingOf(next)
		if err != nil {
			return at, err
		}
		if stands.author() == repository {
			at.chosenBy = repository
		}
		if len(parts) == 0 {
			ifMissing = errBrokenLink
		}
		if filepath.IsAbs(found.target) {
			at.path = "/"
		}
		parts = append(strings.Split(found.target, "/"), parts...)
	}
	return at, nil
}
