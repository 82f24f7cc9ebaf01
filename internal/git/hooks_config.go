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

// falseVariable is set to "false" for every git command.
const falseVariable = "TWOFOLD_FALSE"

// learnConfigHooks finds the hooks that are defined in git's config, and how to turn them off: core.hooksPath does not reach them.
// git has had them since 2.54. That version turns them off only by name; later ones also by event.
func (d *Dir) learnConfigHooks(ctx context.Context, version string) error {
	if isOlder(version, 2, 54) {
		return nil
	}
	entries, err := d.fields(ctx, question("config", "-z", "--get-regexp", `^hook\..*\.event$`))
	names := slices.Clone(hookEvents)
	for _, entry := range entries {
		key, event, _ := strings.Cut(entry, "\n")
		names = append(names, strings.TrimSuffix(strings.TrimPrefix(key, "hook."), ".event"))
		d.hooksInConfig = append(d.hooksInConfig, Hook(event))
	}
	for _, name := range names {
		// Unlike -c, --config-env takes a name with "=" in it.
		d.hooksOff = append(d.hooksOff, "--config-env=hook."+name+".enabled="+falseVariable)
	}
	return err
}
