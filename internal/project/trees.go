package project

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// maxLinkHops is how many links in a row count as a cycle, as on Linux.
const maxLinkHops = 40

// trees are the user's checkout and a worktree, as absolute paths with no link in them.
// A place is a path relative to the root of either.
type trees struct{ checkout, worktree string }

func findTrees(checkout, worktree string) (trees, error) {
	realCheckout, err := realPath(checkout)
	if err != nil {
		return trees{}, err
	}
	realWorktree, err := realPath(worktree)
	return trees{checkout: realCheckout, worktree: realWorktree}, err
}

// placeInCheckout says where a resolved path lies in the checkout.
// Git's own folder and the worktree may lie below the checkout, and are no part of it.
func (t trees) placeInCheckout(resolved string) (place string, ok bool) {
	place, ok = below(t.checkout, resolved)
	if !ok || inGitFolder(place) || contains(t.worktree, resolved) {
		return "", false
	}
	return place, true
}

// worktreeHas reports whether the worktree has something at the place that does not lead back into the checkout.
func (t trees) worktreeHas(place string) bool {
	resolved, err := filepath.EvalSymlinks(filepath.Join(t.worktree, place))
	_, leadsBack := t.placeInCheckout(resolved)
	return err == nil && !leadsBack
}

// placeOfLink gives the place in the worktree that a link stands for, given the place that it resolves to.
// It prefers the place that the link names, since that may be a tracked link which the change points elsewhere.
func (t trees) placeOfLink(link, resolvedPlace string) string {
	named, err := linkTarget(link)
	if err != nil {
		return resolvedPlace
	}
	place, inCheckout := t.placeInCheckout(named)
	if inCheckout && place != resolvedPlace && t.worktreeHas(place) {
		return place
	}
	return resolvedPlace
}

// below gives the path relative to the folder, if it is the folder or lies in it.
func below(folder, path string) (relative string, ok bool) {
	relative, err := filepath.Rel(folder, path)
	return relative, err == nil && filepath.IsLocal(relative)
}

func contains(folder, path string) bool {
	_, ok := below(folder, path)
	return ok
}

func inGitFolder(place string) bool {
	return slices.Contains(splitPath(strings.ToLower(place)), ".git")
}

func isMissing(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

func isPresent(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// realPath makes a path absolute and follows every link in it, even to something that does not exist.
func realPath(path string) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	hopsLeft := maxLinkHops
	return followLinks(path, &hopsLeft)
}

func followLinks(path string, hopsLeft *int) (string, error) {
	resolved, err := filepath.EvalSymlinks(path)
	if !isMissing(err) {
		return resolved, err
	}
	parent, err := followLinks(filepath.Dir(path), hopsLeft)
	if err != nil {
		return "", err
	}
	path = filepath.Join(parent, filepath.Base(path))
	if !isPresent(path) {
		return path, nil
	}
	*hopsLeft--
	if *hopsLeft < 0 {
		return "", syscall.ELOOP
	}
	target, err := linkTarget(path)
	if err != nil {
		return "", err
	}
	return followLinks(target, hopsLeft)
}

// linkTarget gives the absolute path that a link names, without following further links.
func linkTarget(link string) (string, error) {
	text, err := os.Readlink(link)
	if err != nil || filepath.IsAbs(text) {
		return text, err
	}
	return filepath.Join(filepath.Dir(link), text), nil
}

// relativeLink gives the text of a link at one place that leads to another.
func relativeLink(name, place string) string {
	// Rel cannot fail between two absolute paths.
	text, _ := filepath.Rel(filepath.Dir("/"+name), "/"+place)
	return text
}
