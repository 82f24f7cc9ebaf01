package git

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"twofold/internal/safefile"
)

// Matching returns those of paths that gitignore patterns match. The files need not exist.
func Matching(ctx context.Context, patterns, paths []string) (map[string]bool, error) {
	if len(patterns) == 0 || len(paths) == 0 {
		return nil, nil
	}
	// In an empty repository, no ignore file of the user's has a say.
	scratch, remove, err := scratchDir()
	if err != nil {
		return nil, err
	}
	defer remove()
	empty := Dir{Path: scratch, settings: []string{"core.excludesFile=" + os.DevNull}}
	if err := empty.run(ctx, "init", "--quiet", "--template="); err != nil {
		return nil, err
	}
	if err := os.WriteFile(filepath.Join(scratch, ".gitignore"), []byte(strings.Join(patterns, "\n")+"\n"), safefile.FileMode); err != nil {
		return nil, err
	}
	matched, err := empty.Ignored(ctx, paths)
	return setOf(matched), err
}
