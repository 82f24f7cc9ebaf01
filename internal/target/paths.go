package target

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"twofold/internal/fault"
	"twofold/internal/git"
)

// findPaths gives the named paths their names in the snapshot. Within a change, a path may name a deleted file.
func (r *resolver) findPaths(context.Context) error {
	for _, path := range r.asked.Paths {
		resolved, err := filepath.EvalSymlinks(path)
		if err != nil && r.Whole {
			return noSuchPath(path)
		}
		if err != nil {
			resolved = resolveParents(path)
		}
		name, err := filepath.Rel(r.repo.Path, resolved)
		if err != nil || !filepath.IsLocal(name) {
			name, err = r.takeFromOutside(path, resolved)
		}
		if err != nil {
			return err
		}
		r.Paths = append(r.Paths, filepath.ToSlash(name))
	}
	slices.Sort(r.Paths)
	r.Paths = slices.Compact(r.Paths)
	return nil
}

// requirePaths keeps a misspelt path from passing for one in which nothing has changed.
func (r *resolver) requirePaths(ctx context.Context) error {
	for _, path := range r.Paths {
		_, missing := os.Lstat(filepath.Join(r.repo.Path, path))
		wasThere, err := r.repo.Has(ctx, r.From, path)
		if err != nil {
			return err
		}
		if missing != nil && !wasThere {
			return noSuchPath(path)
		}
	}
	return nil
}

func noSuchPath(path string) error {
	return fault.New(fault.Usage, "there is no file or directory "+path, "check its spelling; to compare with a branch, use --base")
}

// resolveParents follows the links in as much of a path as exists.
func resolveParents(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(resolveParents(parent), filepath.Base(path))
	}
	return path
}

// ignoredFiles lists the files that git ignores or overlooks but the user has named, alone or by their ignored directory.
func ignoredFiles(ctx context.Context, repo git.Repo, paths []string) (files []string, err error) {
	paths = slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
		_, missing := os.Lstat(filepath.Join(repo.Path, path))
		return path == "." || missing != nil
	})
	if len(paths) == 0 {
		return nil, nil
	}
	files, err = repo.Overlooked(ctx, paths)
	if err != nil {
		return nil, err
	}
	ignored, err := repo.Ignored(ctx, paths)
	for _, root := range ignored {
		if err != nil {
			break
		}
		err = fs.WalkDir(os.DirFS(repo.Path), root, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Type().IsRegular() {
				files = append(files, path)
			}
			return err
		})
	}
	return files, err
}

// within says whether a file is among the paths or below one. No paths stand for everything.
func within(paths []string, file string) bool {
	return len(paths) == 0 || slices.ContainsFunc(paths, func(path string) bool {
		return path == "." || strings.HasPrefix(file+"/", path+"/")
	})
}
