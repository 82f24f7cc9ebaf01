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

// repositoryPaths makes absolute paths relative to the repository. Within a change, a path may name a deleted file.
func repositoryPaths(repo git.Repo, paths []string, mustExist bool) (relative []string, err error) {
	for _, path := range paths {
		resolved, err := filepath.EvalSymlinks(path)
		if err != nil && mustExist {
			return nil, fault.New(fault.Usage, "there is no file or directory "+path, "check its spelling; to compare with a branch, use --base")
		}
		if err != nil {
			resolved = resolveParents(path)
		}
		inside, err := filepath.Rel(repo.Path, resolved)
		if err != nil || !filepath.IsLocal(inside) {
			return nil, fault.New(fault.Usage, path+" is outside the repository "+repo.Path, "copy it into the repository that it is about; it need not be committed")
		}
		relative = append(relative, filepath.ToSlash(inside))
	}
	slices.Sort(relative)
	return slices.Compact(relative), nil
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
