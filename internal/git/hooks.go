package git

import (
	"context"
	"slices"
	"strings"
)

// hookEvents are those that Twofold's own commands can set off.
var hookEvents = []string{
	"reference-transaction", "post-index-change", "post-checkout", "post-merge", "post-commit", "post-rewrite",
	"pre-commit", "pre-merge-commit", "prepare-commit-msg", "commit-msg", "pre-auto-gc",
}

// configHooksOff returns the arguments that turn off the hooks defined in git's config, which core.hooksPath does not reach.
// git has had them since 2.54. That version turns them off only by name; later ones also by event.
func (d Dir) configHooksOff(ctx context.Context, version string) ([]string, error) {
	if isOlder(version, 2, 54) {
		return nil, nil
	}
	keys, err := d.fields(ctx, question("config", "-z", "--name-only", "--get-regexp", `^hook\..*\.event$`))
	names := slices.Clone(hookEvents)
	for _, key := range keys {
		names = append(names, strings.TrimSuffix(strings.TrimPrefix(key, "hook."), ".event"))
	}
	var arguments []string
	for _, name := range names {
		// Unlike -c, --config-env takes a name with "=" in it.
		arguments = append(arguments, "--config-env=hook."+name+".enabled="+falseVariable)
	}
	return arguments, err
}

// falseVariable is set to "false" for every git command.
const falseVariable = "TWOFOLD_FALSE"

// HooksDir is where git looks for the hooks of this checkout. It is "" if the user has turned them off.
func (d Dir) HooksDir(ctx context.Context) string {
	dir, err := d.line(ctx, call{args: []string{"rev-parse", "--path-format=absolute", "--git-path", "hooks"}, seesHooks: true})
	if err != nil {
		return "" // git cannot make a path of an empty core.hooksPath.
	}
	return dir
}

// usersHooks has the hooks of the user's checkout run. A relative core.hooksPath would be looked for
// in the worktree, which lacks ignored hooks and where an agent can edit tracked ones.
func (w Worktree) usersHooks(ctx context.Context) (settings []string) {
	dir := w.checkout.HooksDir(ctx)
	if dir == "" {
		return nil
	}
	return []string{"core.hooksPath=" + dir}
}
