package project

import (
	"path"
	"slices"
	"strings"
)

var (
	// selfInstallers has, for each program, the words with which it installs or packs the project without naming it.
	selfInstallers = map[string][]string{
		"setup.py": {"install", "bdist_wheel", "sdist"}, "flit": {"install", "build"}, "maturin": {"develop", "build"},
		"python": {"build"}, "python3": {"build"}, "uv": {"build"}, "poetry": {"build"},
		"tox": {"--notest", "-e", "run"}, "nox": {"--install-only", "-s"},
		"npm": {"pack"}, "pnpm": {"pack"}, "yarn": {"pack"},
		"gem": {"build"}, "rake": {"install"}, "mvn": {"install"}, "mvnw": {"install"},
	}
	// copyingOptions have a package manager copy what it would otherwise link.
	copyingOptions  = strings.Fields(`--no-editable UV_NO_EDITABLE --install-links`)
	editableOptions = strings.Fields(`-e --editable`)
)

// readsWholeProject reports a command that may copy or compile any of the sources, as `pip install .` does.
// A wrong yes costs only another setup.
func readsWholeProject(words []string) bool {
	for program, itsWords := range selfInstallers {
		if runsAny(words, program) && hasAny(words, itsWords...) {
			return true
		}
	}
	return hasAny(words, copyingOptions...) || namesOwnFolder(words) || installsUnknownPackage(words) || compilesOwnGo(words)
}

// namesOwnFolder finds . or .. where it is neither a folder to change to nor one that is only linked.
func namesOwnFolder(words []string) bool {
	for i, word := range words {
		isSourceCommand := i == 0 && len(words) > 1
		if isSourceCommand || isAfter(words, i, folderOptions...) || isAfter(words, i, editableOptions...) {
			continue
		}
		last := path.Base(path.Clean(strings.TrimPrefix(word, "file:")))
		if last == "." || last == ".." {
			return true
		}
	}
	return false
}

// installsUnknownPackage finds a variable or a local URL that pip is given, and that may stand for the project.
func installsUnknownPackage(words []string) bool {
	install := slices.Index(words, "install")
	if install < 0 || !runsAny(words, pythonTools...) {
		return false
	}
	for i := install + 1; i < len(words); i++ {
		isUnknown := words[i] == unknownText || strings.HasPrefix(words[i], "file:")
		if isUnknown && !isAfter(words, i, editableOptions...) {
			return true
		}
	}
	return false
}

// compilesOwnGo takes a package with no version for the project's, which may import any other.
func compilesOwnGo(words []string) bool {
	hasVersion := slices.ContainsFunc(words, func(word string) bool { return strings.Index(word, "@") > 0 })
	return runsAny(words, "go") && hasAny(words, "install", "build") && !hasVersion
}

func hasAny(words []string, wanted ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(wanted, word) })
}
