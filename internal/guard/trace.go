package guard

import (
	"errors"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"

	"twofold/internal/git"
)

// trace holds the git commands that can write config or find the hooks. It does not say in which repository they ran, and a
// project's tests may configure many. So a command explains a change only if it has both the key and the value.
type trace []command

type command struct {
	name string
	args []string
}

// tracedWord is quoted as for a shell, so it may span lines.
const tracedWord = `(?:'[^']*'|\\.|[^\s'\\])+`

var (
	wordPattern = regexp.MustCompile(tracedWord)
	// Git LFS hides GIT_TRACE from the git that it runs, and writes the line itself.
	commandPattern = regexp.MustCompile(`(?:trace: built-in|trace git-lfs: exec): git '?(config|remote|submodule--helper|rev-parse)'?((?: ` + tracedWord + `)+)`)
	quotingPattern = regexp.MustCompile(`'([^']*)'|\\(.)`)
)

func readTraces(paths []string) (commands trace, err error) {
	for _, path := range paths {
		content, err := os.ReadFile(path)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		for _, match := range commandPattern.FindAllStringSubmatch(string(content), -1) {
			found := command{name: match[1]}
			for _, word := range wordPattern.FindAllString(match[2], -1) {
				found.args = append(found.args, quotingPattern.ReplaceAllString(word, "$1$2"))
			}
			commands = append(commands, found)
		}
	}
	return commands, nil
}

// set says whether a command gave the key this value, which it has in config.
func (t trace) set(key, value string, config git.Config) bool {
	section := sectionOf(key)
	remote, isRemote := strings.CutPrefix(section, "remote.")
	return slices.ContainsFunc(t, func(c command) bool {
		switch c.name {
		case "config":
			return c.assigns(key, value) || c.has("--rename-section", "rename-section") && c.has(section)
		case "remote":
			urls := slices.Concat(config[section+".url"], config[section+".pushurl"])
			return isRemote && c.has(remote) && (c.has("rename") || c.has(urls...))
		case "submodule--helper":
			return strings.HasPrefix(section, "submodule.") && c.has("init", "--init")
		}
		return false
	})
}

func (t trace) setAnyOf(config git.Config) bool {
	for key, values := range config {
		if slices.ContainsFunc(values, func(value string) bool { return t.set(key, value, config) }) {
			return true
		}
	}
	return false
}

// removed says whether a command removed the key or its section.
func (t trace) removed(key string) bool {
	section := sectionOf(key)
	remote, isRemote := strings.CutPrefix(section, "remote.")
	return slices.ContainsFunc(t, func(c command) bool {
		if c.name == "remote" {
			return isRemote && c.has(remote) && c.has("remove", "rm", "rename")
		}
		unsets := c.has("--unset", "--unset-all", "unset") && c.has(key)
		return unsets || c.has("--remove-section", "remove-section", "--rename-section", "rename-section") && c.has(section)
	})
}

// soughtSharedFiles says whether a command asked where the hooks, or the directory that holds them, are.
func (t trace) soughtSharedFiles() bool {
	return slices.ContainsFunc(t, func(c command) bool {
		return c.has("--git-common-dir", "core.hooksPath") || c.has("--git-path") && slices.ContainsFunc(c.args, isSharedPath)
	})
}

func isSharedPath(path string) bool {
	first, _, _ := strings.Cut(path, "/")
	return first == "hooks" || first == "info"
}

func (c command) assigns(key, value string) bool {
	index := c.index(key)
	if index < 0 || index == len(c.args)-1 {
		return false
	}
	// With a type, git stores "yes" as "true" and "1k" as "1024".
	converts := c.has("--bool", "--int", "--bool-or-int", "--type", "--type=bool", "--type=int", "--type=bool-or-int")
	return converts || slices.Contains(c.args[index+1:], value)
}

// has says whether any of the words is an argument.
func (c command) has(words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return c.index(word) >= 0 })
}

// index ignores case, as git does in keys.
func (c command) index(word string) int {
	return slices.IndexFunc(c.args, func(arg string) bool { return strings.EqualFold(arg, word) })
}

func sectionOf(key string) string { return key[:max(0, strings.LastIndex(key, "."))] }
