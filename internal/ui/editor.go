package ui

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"twofold/internal/proc"
)

// Edit opens a file in the person's editor, and returns when that has exited.
func (t Terminal) Edit(ctx context.Context, file string) error {
	editor := cmp.Or(strings.TrimSpace(t.getenv("VISUAL")), strings.TrimSpace(t.getenv("EDITOR")), "vi")
	// As for git, the setting is shell code, and may have arguments. The file's name is not.
	// Stdout may be a pipe, so the editor draws where the screens do.
	code, err := proc.RunInTerminal(ctx, []string{"sh", "-c", editor + ` "$@"`, "sh", file}, t.In, t.Err)
	if err == nil && code != 0 {
		return fmt.Errorf("%s exited with status %d; $VISUAL or $EDITOR names the editor", editor, code)
	}
	return err
}
