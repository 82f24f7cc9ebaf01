package project

import (
	"path/filepath"
	"slices"
	"strings"
)

// searchPaths are lists even with one entry. Other names that end in PATH, such as DB_PATH, often hold a single path.
var searchPaths = strings.Fields(`PATH PYTHONPATH MYPYPATH NODE_PATH GOPATH GEM_PATH CLASSPATH CPATH LIBRARY_PATH
	LD_LIBRARY_PATH DYLD_LIBRARY_PATH PKG_CONFIG_PATH CMAKE_PREFIX_PATH`)

// Places are the absolute paths of the folders that a command's environment depends on.
type Places struct {
	// Checkout is the user's checkout, and Worktree is where the command runs.
	Checkout, Worktree string
	// Scratch takes files that the command needs. Several worktrees may share it.
	Scratch string
}

// CommandEnv gives the environment for `setup` and the checks: env, with its paths into the checkout pointed at the
// worktree, and a hook that does the same for Python's imports. The result depends on what the worktree has,
// so ask again for each command.
func CommandEnv(env []string, places Places) ([]string, error) {
	both, err := findTrees(places.Checkout, places.Worktree)
	if err != nil {
		return nil, err
	}
	hookFolder, err := writePythonHook(places.Scratch, both)
	if err != nil {
		return nil, err
	}
	redirect := envRedirect{trees: both, worktreeAsGiven: places.Worktree}
	pythonPath := hookFolder
	var result []string
	for _, pair := range env {
		name, value, ok := strings.Cut(pair, "=")
		switch {
		case !ok:
			result = append(result, pair)
		case name == "PYTHONPATH":
			// An empty entry would stand for the current folder.
			pythonPath = strings.TrimSuffix(hookFolder+":"+redirect.value(name, value), ":")
		default:
			result = append(result, name+"="+redirect.value(name, value))
		}
	}
	return append(result, "PYTHONPATH="+pythonPath), nil
}

type envRedirect struct {
	trees
	worktreeAsGiven string
}

func (r envRedirect) value(name, value string) string {
	entries := strings.Split(value, ":")
	isSearchPath := slices.Contains(searchPaths, name) || strings.HasSuffix(name, "PATH") && len(entries) > 1
	var result []string
	for _, entry := range entries {
		result = append(result, r.entry(entry, isSearchPath)...)
	}
	return strings.Join(result, ":")
}

// entry gives what stands for one entry of a value.
func (r envRedirect) entry(entry string, isSearchPath bool) []string {
	place, inCheckout := r.locate(entry)
	if !inCheckout {
		return []string{entry}
	}
	moved := filepath.Join(r.worktreeAsGiven, place)
	if strings.HasSuffix(entry, "/") {
		moved += "/"
	}
	inWorktree := isPresent(moved)
	switch {
	case isSearchPath && (!inWorktree || inDependencyFolder(place)):
		// The command itself may make the worktree's entry, and until then needs the user's tools.
		return []string{moved, entry}
	case inWorktree:
		return []string{moved}
	}
	return []string{entry}
}

// locate finds a path's place in the checkout. It follows links only until it gets there,
// so that .venv/bin/python counts although it leads out again.
func (r envRedirect) locate(path string) (place string, ok bool) {
	// Two slashes are the rest of a URL that was split at its colon.
	if !filepath.IsAbs(path) || strings.HasPrefix(path, "//") {
		return "", false
	}
	parts := splitPath(path)
	reached := "/"
	for i, part := range parts {
		next, err := filepath.EvalSymlinks(filepath.Join(reached, part))
		if err != nil {
			break
		}
		reached = next
		place, ok = r.placeInCheckout(filepath.Join(reached, filepath.Join(parts[i+1:]...)))
		if ok {
			return place, true
		}
	}
	return "", false
}
