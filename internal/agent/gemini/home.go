package gemini

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"twofold/internal/agent"
	"twofold/internal/safefile"
)

// home is what Gemini takes for the user's during a call. It has their login and restrictions, and none of their hooks, servers or extensions.
type home string

func (h home) path(name string) string { return filepath.Join(string(h), ".gemini", name) }
func (h home) policies() string        { return h.path("policies") }

const googleLoginFile = "oauth_creds.json"

// loginFiles are linked, so that no key is copied and a renewed token reaches the user's own CLI.
var loginFiles = []string{googleLoginFile, "google_accounts.json", "gemini-credentials.json", "installation_id"}

func (h home) furnish(request agent.Request, user userSettings) error {
	if err := errors.Join(os.RemoveAll(h.policies()), os.MkdirAll(h.policies(), safefile.DirMode)); err != nil {
		return err
	}
	for _, name := range loginFiles {
		if own := home(user.home).path(name); exists(own) {
			_ = os.Remove(h.path(name)) // An earlier try may have made it.
			if err := os.Symlink(own, h.path(name)); err != nil {
				return err
			}
		}
	}
	ignoreFile := h.path("ignored")
	return errors.Join(
		os.WriteFile(ignoreFile, []byte(strings.Join(user.ignored, "\n")), safefile.FileMode),
		os.WriteFile(h.path("settings.json"), callSettings(request, user, ignoreFile), safefile.FileMode),
		h.copyPolicies(user))
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// asking matches a rule that would ask the user, who is not there to answer.
var asking = regexp.MustCompile(`(\bdecision\s*=\s*["'])ask_user`)

// copyPolicies is for --admin-policy: at their own level, the user's rules would lose to the list of tools in callSettings.
func (h home) copyPolicies(user userSettings) error {
	places := user.PolicyPaths
	if len(places) == 0 {
		places = []string{home(user.home).policies()}
	}
	own := user.policyFiles(places)
	admins := user.policyFiles(user.AdminPolicyPaths)
	for i, path := range slices.Concat(own, admins) {
		rules, err := readOptional(path)
		if err != nil {
			return err
		}
		if i < len(own) && len(admins) > 0 {
			rules = withoutPermissions(rules) // Both are now on one level.
		}
		if err := os.WriteFile(filepath.Join(h.policies(), fmt.Sprintf("%d.toml", i)), []byte(asking.ReplaceAllString(rules, "${1}deny")), safefile.FileMode); err != nil {
			return err
		}
	}
	return nil
}

var allowing = regexp.MustCompile(`(?m)^\s*decision\s*=\s*["']allow`)

func withoutPermissions(policy string) string {
	const header = "[[rule]]"
	rules := strings.Split(policy, header)
	return strings.Join(append(rules[:1], slices.DeleteFunc(rules[1:], allowing.MatchString)...), header)
}

func (u userSettings) policyFiles(places []string) (paths []string) {
	for _, place := range places {
		if below, isAtHome := strings.CutPrefix(place, "~/"); isAtHome {
			place = filepath.Join(u.home, below)
		}
		paths = append(paths, place)
		names, _ := fs.Glob(os.DirFS(place), "*.toml") // The pattern is valid.
		for _, name := range names {
			paths = append(paths, filepath.Join(place, name))
		}
	}
	return paths
}
