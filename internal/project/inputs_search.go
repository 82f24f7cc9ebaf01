package project

import (
	"encoding/json"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"twofold/internal/text"
)

const (
	maxScriptDepth = 4
	maxOpenedFiles = 40
	maxFolders     = 32

	// anyExtension ends a name that may lack its extension, as in require("./build").
	anyExtension = ".*"
)

var (
	nodeTools   = strings.Fields(`npm pnpm yarn bun npm-run-all run-s run-p`)
	pythonTools = strings.Fields(`uv pip pip3 poetry pdm pipenv`)
	otherTools  = slices.Concat(pythonTools, strings.Fields(`go cargo python python3 bundle composer`))
	// Beside a tool these are its own words, and not the ci/ or sync/ folder of the project.
	subcommands = strings.Fields(`ci i install run run-script mod download sync fetch venv`)

	folderOptions    = strings.Fields(`cd pushd -C --prefix --dir --cwd --directory`)
	interpreters     = strings.Fields(`sh bash zsh . source node python python3 ruby perl include -f -r --requirement`)
	scriptExtensions = strings.Fields(`.sh .bash .zsh .mk .js .cjs .mjs .ts .py .rb .pl`)
	lifecycleScripts = strings.Fields(`install prepare prepublish`)
	// plainPrograms read only what their words or installerSettings name.
	plainPrograms = slices.Concat(nodeTools, interpreters, strings.Fields(`make gmake cd echo printf test [ true exit cp mv ln rm mkdir touch chmod git
		husky lefthook simple-git-hooks is-ci only-allow patch-package prisma playwright`))

	pathSetting     = text.Pattern(`\bpath\s*=\s*["']([^"']+)`)
	editableSetting = text.Pattern(`\b(editable|develop)\s*=\s*true`)
)

// scope is where a script's words are looked up, and the text of each script that led to it.
// No folder is ever dropped, since the words do not tell when a cd ends.
type scope struct {
	folders []string
	callers []string
}

func (s scope) with(folder string) scope {
	if fs.ValidPath(folder) && !slices.Contains(s.folders, folder) {
		s.folders = append(slices.Clone(s.folders), folder)
	}
	return s
}

// lookUp gives the paths in the tree that a relative name may stand for.
func (s scope) lookUp(name string) []string {
	var paths []string
	for _, folder := range s.folders {
		joined := path.Join(folder, name)
		if fs.ValidPath(joined) {
			paths = append(paths, joined)
		}
	}
	return paths
}

// inputSearch collects what commands name.
type inputSearch struct {
	tree   fs.FS
	inputs Inputs
	// contents holds each file that was asked for; a missing one is empty.
	contents map[string]string
	followed map[followedScript]bool
}

// followedScript is a script's text with the folders that its words were looked up in.
type followedScript struct{ text, folders string }

func newInputSearch(tree fs.FS) *inputSearch {
	return &inputSearch{
		tree:     tree,
		inputs:   Inputs{named: map[string]bool{}, globs: map[string]bool{}},
		contents: map[string]string{},
		followed: map[followedScript]bool{},
	}
}

func (s *inputSearch) scan(script string, in scope) {
	for _, words := range splitCommands(script) {
		in = enterFolders(words, in)
		if runsAny(words, "go") && hasAny(words, "list") {
			continue // It only fills the module cache, as go.mod says.
		}
		if len(in.folders) > maxFolders || readsWholeProject(words) {
			s.inputs.everything = true
		}
		if s.inputs.everything {
			return
		}
		s.addWords(words, in)
		if runsAny(words, nodeTools...) {
			s.addPackages(words, in)
		}
		if runsAny(words, pythonTools...) {
			s.addPythonPaths(in)
		}
		if runsAny(words, "make", "gmake") {
			s.addMakefiles(in)
		}
	}
}

// follow scans a script that another one runs.
func (s *inputSearch) follow(script string, in scope) {
	key := followedScript{text: script, folders: strings.Join(in.folders, "\n")}
	if script == "" || s.followed[key] || slices.Contains(in.callers, script) {
		return
	}
	s.followed[key] = true
	in.callers = append(slices.Clone(in.callers), script)
	if len(in.callers) > maxScriptDepth {
		s.inputs.everything = true
	}
	s.scan(script, in)
}

func (s *inputSearch) open(name string) string {
	content, known := s.contents[name]
	if known {
		return content
	}
	if len(s.contents) == maxOpenedFiles {
		s.inputs.everything = true
		return ""
	}
	content = read(s.tree, name)
	s.contents[name] = content
	return content
}

func (s *inputSearch) addWords(words []string, in scope) {
	isToolCommand := runsAny(words, nodeTools...) || runsAny(words, otherTools...)
	for i, word := range words {
		if isAfter(words, i, folderOptions...) || isToolCommand && isToolWord(word) {
			continue
		}
		isRun := i == 0 && strings.Contains(word, "/") || isAfter(words, i, interpreters...)
		for _, part := range splitAtAny(word, ":") {
			s.addWord(part, isRun, in)
		}
	}
}

func (s *inputSearch) addWord(word string, isRun bool, in scope) {
	name, ok := asPath(word)
	if !ok || strings.Trim(name, "./") == "" {
		return
	}
	isScript := isRun || slices.Contains(scriptExtensions, path.Ext(name))
	for _, found := range in.lookUp(name) {
		s.inputs.named[found] = true
		if strings.HasPrefix(name, "./") || strings.HasPrefix(name, "../") {
			s.inputs.named[found+anyExtension] = true
		}
		switch {
		case strings.ContainsAny(found, "*?["):
			s.inputs.globs[found] = true
		case isScript && !inDependencyFolder(found):
			s.follow(s.open(found), in.with(path.Dir(found)))
		}
	}
}

func (s *inputSearch) addMakefiles(in scope) {
	for _, name := range makefiles {
		s.addWord(name, true, in)
	}
}

// addPythonPaths adds the local packages that are copied into the environment, which an editable one is not.
func (s *inputSearch) addPythonPaths(in scope) {
	for _, name := range in.lookUp("pyproject.toml") {
		for line := range strings.Lines(s.open(name)) {
			match := pathSetting().FindStringSubmatch(line)
			if match != nil && !editableSetting().MatchString(line) {
				s.addWord(match[1], false, scope{folders: []string{path.Dir(name)}, callers: in.callers})
			}
		}
	}
}

// addPackages follows the scripts that a Node package manager runs, and adds the local packages that it copies.
func (s *inputSearch) addPackages(words []string, in scope) {
	scripts := slices.Clone(lifecycleScripts)
	for i, word := range words {
		// `npm ci` does not run a script named ci.
		if !isToolWord(word) || isAfter(words, i, "run", "run-script") {
			scripts = append(scripts, word)
		}
	}
	for _, name := range in.lookUp("package.json") {
		var manifest packageJSON
		// The package manager fails on a broken file, and the file that mends it is an input.
		_ = json.Unmarshal([]byte(s.open(name)), &manifest)
		for _, script := range manifest.scriptsRunBy(scripts) {
			s.inputs.everything = s.inputs.everything || slices.ContainsFunc(splitCommands(script), findsItsOwnInputs)
			s.follow(script, in)
		}
		for _, local := range manifest.localDependencies() {
			s.addWord(local, false, scope{folders: []string{path.Dir(name)}, callers: in.callers})
		}
	}
}

// findsItsOwnInputs is true of a program such as a code generator, whose inputs no script names.
func findsItsOwnInputs(words []string) bool {
	return len(words) > 0 && !strings.HasPrefix(words[0], "./") && !runsAny(words, plainPrograms...)
}

// scriptsRunBy gives the scripts with these names, which may be globs, and their pre and post scripts.
func (p packageJSON) scriptsRunBy(names []string) []string {
	var scripts []string
	for _, candidate := range slices.Sorted(maps.Keys(p.Scripts)) {
		isRun := slices.ContainsFunc(names, func(name string) bool {
			return matches(name, candidate) || matches("pre"+name, candidate) || matches("post"+name, candidate)
		})
		if isRun {
			scripts = append(scripts, p.script(candidate))
		}
	}
	return scripts
}

// localDependencies gives the paths of file: dependencies, which Yarn and pnpm copy into node_modules.
func (p packageJSON) localDependencies() []string {
	var paths []string
	for _, dependencies := range []map[string]json.RawMessage{p.Dependencies, p.DevDependencies} {
		for _, version := range dependencies {
			local, ok := strings.CutPrefix(strings.Trim(string(version), `"`), "file:")
			if ok {
				paths = append(paths, local)
			}
		}
	}
	return paths
}

// enterFolders adds the folders that a command changes to.
func enterFolders(words []string, in scope) scope {
	for i, word := range words {
		name, ok := asPath(word)
		if !ok || !isAfter(words, i, folderOptions...) {
			continue
		}
		for _, folder := range in.lookUp(name) {
			in = in.with(folder)
		}
	}
	return in
}

// runsAny looks at every word, since a program may come after env, a variable or python -m.
func runsAny(words []string, programs ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(programs, path.Base(word)) })
}

func isAfter(words []string, i int, previous ...string) bool {
	return i > 0 && slices.Contains(previous, words[i-1])
}

func isToolWord(word string) bool {
	return slices.Contains(nodeTools, word) || slices.Contains(otherTools, word) || slices.Contains(subcommands, word)
}
