package claude

import (
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"twofold/internal/agent"
)

// restrictions is what one file forbids.
type restrictions struct {
	file string
	// root is where its relative paths start, and home is what "~" stands for.
	root, home                       string
	permissions, filesystem, network table
	credentials                      credentials
}

// forbids goes by the first word of a key, so that one which Claude Code adds later is kept too. With nobody to answer, to ask is to deny.
var forbids = regexp.MustCompile(`^(deny|denied|ask|block)`)

func (u *userSettings) restrict(file layer, name, root string, isOwn bool) {
	only := func(all table) table {
		kept := maps.Clone(all)
		maps.DeleteFunc(kept, func(key string, _ json.RawMessage) bool {
			isOwnException := isOwn && key == "allowRead"
			return !forbids.MatchString(key) && !isOwnException
		})
		return kept
	}
	u.restrictions = append(u.restrictions, restrictions{
		file: name, root: root, home: u.home, permissions: only(file.Permissions), filesystem: only(file.Sandbox.Filesystem),
		network: only(file.Sandbox.Network), credentials: file.Sandbox.Credentials,
	})
}

// barredTools names each tool of a call that a rule takes away whole, with the rule's file. It is empty if there is none.
func (u userSettings) barredTools(access agent.Access) string {
	var barred []string
	for _, r := range u.restrictions {
		for _, list := range []string{"deny", "ask"} {
			var rules []string
			_ = json.Unmarshal(r.permissions[list], &rules) // There may be no such list.
			for _, tool := range grants[access].tools {
				if slices.Contains(rules, tool) || slices.Contains(rules, tool+"(*)") {
					barred = append(barred, fmt.Sprintf("%s (`%s` in %s)", tool, list, r.file))
				}
			}
		}
	}
	slices.Sort(barred)
	return strings.Join(slices.Compact(barred), ", ")
}

// applyTo adds the restrictions to a call's settings, whose file lies elsewhere and so needs absolute paths.
func (r restrictions) applyTo(settings *settingsFile, request agent.Request) {
	paths := func(path string) []string { return r.paths(request, path) }
	settings.Permissions.merge(r.permissions, func(rule string) []string { return r.rules(request, rule) })
	sandbox := settings.Sandbox
	if sandbox == nil {
		return
	}
	sandbox.Filesystem.merge(r.filesystem, paths)
	sandbox.Network.merge(r.network, nil)
	for _, file := range r.credentials.Files {
		sandbox.Credentials.hideFiles(paths(file.Path)...)
	}
	for _, variable := range r.credentials.EnvVars {
		sandbox.Credentials.hideVariables(variable.Name)
	}
}

func (r restrictions) paths(request agent.Request, path string) []string {
	switch {
	case path == "~" || strings.HasPrefix(path, "~/"):
		path = filepath.Join(r.home, path[1:])
	case !filepath.IsAbs(path):
		path = filepath.Join(r.root, path)
	}
	return request.Twins(filepath.Clean(path))
}

// pathRule matches a rule whose argument is a path.
var pathRule = regexp.MustCompile(`^(Read|Edit|Write)\((.+)\)$`)

// rules rewrites a permission rule. There "//" begins an absolute path, "/" one from the file's root, and any other is from the working directory.
func (r restrictions) rules(request agent.Request, rule string) (rules []string) {
	match := pathRule.FindStringSubmatch(rule)
	if match == nil {
		return []string{rule}
	}
	tool := match[1]
	pattern := match[2]
	checkout := ruleEscaper.Replace(request.Repository.Checkout)
	var absolute string
	switch {
	case strings.HasPrefix(pattern, "//"):
		absolute = pattern[1:]
	case strings.HasPrefix(pattern, "~/"):
		absolute = ruleEscaper.Replace(r.home) + pattern[1:]
	case strings.HasPrefix(pattern, "/"):
		absolute = ruleEscaper.Replace(r.root) + pattern
	case tool == "Read" && !strings.HasPrefix(pattern, "!"):
		// A shell can reach the checkout's copy too.
		return []string{rule, tool + "(/" + checkout + "/" + strings.TrimPrefix(pattern, "./") + ")"}
	default:
		return []string{rule}
	}
	rules = []string{tool + "(/" + absolute + ")"}
	for _, inner := range request.Repository.Within(absolute) {
		rules = append(rules, tool+"(/"+ruleEscaper.Replace(request.Dir)+"/"+inner+")")
	}
	return rules
}

// ruleEscaper keeps a path from being read as a pattern.
var ruleEscaper = strings.NewReplacer(`\`, `\\`, `[`, `\[`, `]`, `\]`, `*`, `\*`, `?`, `\?`)
