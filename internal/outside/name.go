// Package outside reads and rewrites the documents that a review takes from outside the repository.
package outside

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

const folderPrefix = "outside-"

// NameOf gives a document its name in a snapshot. It depends on the real path alone, so it is the same in every run.
// None of the document's folders is part of it, since git and the agents treat some specially, such as .git and .claude.
func NameOf(realPath string) string {
	sum := sha256.Sum256([]byte(filepath.Dir(realPath)))
	return fmt.Sprintf("%s%x/%s", folderPrefix, sum[:4], filepath.Base(realPath))
}

// Documents maps each name in a snapshot to the document's real path.
type Documents map[string]string

// Names is sorted.
func (d Documents) Names() (names []string) {
	for name := range d {
		names = append(names, name)
	}
	slices.Sort(names)
	return names
}

// Folders lists the folders at the top of a snapshot that the repository does not have.
func (d Documents) Folders() (folders []string) {
	for _, name := range d.Names() {
		folders = append(folders, path.Dir(name))
	}
	return slices.Compact(folders)
}

// AreSound says that each name is the one for its path, so that a damaged record cannot have another file written.
func (d Documents) AreSound() bool {
	return !slices.ContainsFunc(d.Names(), func(name string) bool { return !filepath.IsAbs(d[name]) || NameOf(d[name]) != name })
}

// Short writes a real path as a person would, with ~ for their home.
func Short(realPath string) string {
	home, _ := os.UserHomeDir()
	home, err := filepath.EvalSymlinks(home)
	if below, isBelow := strings.CutPrefix(realPath, home+"/"); err == nil && isBelow {
		return "~/" + below
	}
	return realPath
}
