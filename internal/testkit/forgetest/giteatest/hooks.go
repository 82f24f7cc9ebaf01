package giteatest

import (
	"os"
	"path/filepath"
)

// shortcutHook stands before each of Gitea's git hooks, and leaves out the calls in which Gitea would do nothing.
// Each call starts the whole of Gitea again, which is most of what a push or a new pull request costs.
const shortcutHook = `#!/bin/sh
hook=${0##*/}
if [ "$GITEA_INTERNAL_PUSH" = true ]; then exit 0; fi
if [ "$hook" = update ] && [ "${1#refs/pull/}" = "$1" ]; then exit 0; fi
GOGC=off exec "hooks/$hook.d/gitea" "$@"
`

func writeHooks(dir string) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	for _, name := range []string{"pre-receive", "update", "post-receive"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(shortcutHook), 0o777); err != nil {
			return err
		}
	}
	return nil
}
