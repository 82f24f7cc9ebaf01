package project

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"twofold/internal/text"
)

// maxFileBytes bounds a manifest or a script. A larger one counts as absent.
const maxFileBytes = 1 << 20

// IsReadToDetect says that Detect may well read the file, so that it is worth fetching with the others.
func IsReadToDetect(name string) bool {
	base := path.Base(name)
	isRead := IsManifest(name) && !IsLockFile(name) || slices.Contains(makefiles, base) || slices.Contains(pythonManifests, base)
	return isRead && !isSample(path.Dir(name))
}

// Tree is the files of a commit or a checkout.
type Tree struct {
	// Names is sorted.
	Names []string
	// Files need not be able to list directories.
	Files fs.FS
	// Search gives, for each of the words, the files with an extension that hold it.
	Search func(words []string, extension string) map[string][]string
}

// TreeOnDisk searches by reading each file.
func TreeOnDisk(names []string, files fs.FS) Tree {
	search := func(words []string, extension string) map[string][]string {
		found := map[string][]string{}
		for _, name := range names {
			if path.Ext(name) != extension {
				continue
			}
			content := read(files, name)
			for _, word := range words {
				if strings.Contains(content, word) {
					found[word] = append(found[word], name)
				}
			}
		}
		return found
	}
	return Tree{Names: names, Files: files, Search: search}
}

// folder is one directory of a tree. The root's is ".".
type folder struct {
	Tree
	dir string
}

func (f folder) pathOf(name string) string { return path.Join(f.dir, name) }

// has reports whether any of the files is there.
func (f folder) has(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		_, found := slices.BinarySearch(f.Names, f.pathOf(name))
		return found
	})
}

// read is empty for a file that is not there.
func (f folder) read(name string) string {
	if !f.has(name) {
		return ""
	}
	return read(f.Files, f.pathOf(name))
}

// filesBelow lists them by their paths from the root.
func (f folder) filesBelow() []string {
	if f.dir == "." {
		return f.Names
	}
	first, _ := slices.BinarySearch(f.Names, f.dir+"/")
	end, _ := slices.BinarySearch(f.Names, f.dir+"0") // The byte after the slash.
	return f.Names[first:end]
}

func (f folder) hasSourceOf(family ecosystem) bool {
	return slices.ContainsFunc(f.filesBelow(), func(name string) bool { return sourceOf(name) == family })
}

// holds reports whether a path from the root is the folder or lies in it.
func (f folder) holds(name string) bool {
	return f.dir == "." || strings.HasPrefix(name+"/", f.dir+"/")
}

// relative takes a path from the root that the folder holds.
func (f folder) relative(name string) string { return strings.TrimPrefix(name, f.dir+"/") }

// nearestAbove finds the closest folder around this one that is wanted.
func (f folder) nearestAbove(wanted func(folder) bool) (found folder, ok bool) {
	for f.dir != "." {
		f.dir = path.Dir(f.dir)
		if wanted(f) {
			return f, true
		}
	}
	return f, false
}

// run makes commands for the root out of commands for the folder.
func (f folder) run(commands ...string) []string {
	if f.dir == "." {
		return commands
	}
	var fromRoot []string
	for _, command := range commands {
		fromRoot = append(fromRoot, "cd "+argument(f.dir)+" && "+command)
	}
	return fromRoot
}

// argument keeps a file's name from passing for shell syntax or for an option.
func argument(name string) string {
	if strings.HasPrefix(name, "-") {
		name = "./" + name
	}
	return text.ShellWord(name)
}

// foldersWith lists the folders that directly hold a file which matches one of the globs, outermost first.
func (t Tree) foldersWith(globs ...string) (found []folder) {
	seen := map[string]bool{}
	for _, name := range t.Names {
		dir := path.Dir(name)
		if !seen[dir] && matchesAny(globs, path.Base(name)) && !isSample(dir) {
			seen[dir] = true
			found = append(found, folder{Tree: t, dir: dir})
		}
	}
	slices.SortStableFunc(found, func(a, b folder) int { return depth(a.dir) - depth(b.dir) })
	return found
}

func depth(dir string) int {
	if dir == "." {
		return 0
	}
	return 1 + strings.Count(dir, "/")
}

func matchesAny(globs []string, name string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool { return matches(glob, name) })
}

// sampleFolders hold manifests that are a test's input, a template or somebody else's.
var sampleFolders = slices.Concat(fixtureFolders, strings.Fields(`fixture test-fixtures test_data test-data resources vendor third_party template templates`))

// testInputs are such folders only among tests.
var testInputs = text.Pattern(`(^|/)(tests?|__tests__|spec)/(.*/)?(data|cases|inputs?|snapshots|projects|[^/]*[_-]fixtures?)(/|$)`)

func isSample(dir string) bool {
	isSampleFolder := func(part string) bool { return slices.Contains(sampleFolders, part) || strings.Contains(part, "{{") }
	return inDependencyFolder(dir) || testInputs().MatchString(dir) || slices.ContainsFunc(splitPath(dir), isSampleFolder)
}

// read is empty for a file that cannot be read.
func read(tree fs.FS, name string) string {
	// Opening a named pipe would block. A tree that cannot say more cheaply than by opening has none.
	if statting, cheap := tree.(fs.StatFS); cheap {
		info, err := statting.Stat(name)
		if err != nil || !info.Mode().IsRegular() {
			return ""
		}
	}
	file, err := tree.Open(name)
	if err != nil {
		return ""
	}
	defer file.Close()
	content, err := text.Read(file, maxFileBytes)
	if err != nil {
		return ""
	}
	return content
}
