package project

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"slices"
)

// InstalledSources lists the folders outside a worktree that hold the source of its dependencies, for the projects above some files.
// It runs nothing, and follows no link: anyone may have written the checkout.
func InstalledSources(checkout, worktree string, files []string) (folders []string) {
	for _, project := range withFoldersAbove(files) {
		has := func(name string) bool {
			_, err := os.Lstat(filepath.Join(worktree, project, name))
			return err == nil
		}
		if has("go.mod") {
			folders = append(folders, resolved(goModuleCache()))
		}
		if has("Cargo.toml") {
			folders = append(folders, resolved(filepath.Join(cmp.Or(os.Getenv("CARGO_HOME"), inHome(".cargo")), "registry", "src")))
		}
		for _, name := range []string{"node_modules", ".venv/lib", "venv/lib"} {
			if own := filepath.Join(checkout, project, name); !has(name) && resolved(own) == own {
				folders = append(folders, own)
			}
		}
	}
	slices.Sort(folders)
	return slices.DeleteFunc(slices.Compact(folders), func(folder string) bool { return !filepath.IsAbs(folder) })
}

func withFoldersAbove(files []string) []string {
	folders := []string{"."}
	seen := map[string]bool{".": true}
	for _, file := range files {
		for folder := path.Dir(file); !seen[folder]; folder = path.Dir(folder) {
			seen[folder] = true
			folders = append(folders, folder)
		}
	}
	return folders
}

func goModuleCache() string {
	workspaces := filepath.SplitList(cmp.Or(os.Getenv("GOPATH"), inHome("go")))
	return cmp.Or(os.Getenv("GOMODCACHE"), filepath.Join(workspaces[0], "pkg", "mod"))
}

func inHome(name string) string { return filepath.Join(os.Getenv("HOME"), name) }

// resolved is empty for anything but a folder.
func resolved(folder string) string {
	target, _ := filepath.EvalSymlinks(folder)
	if info, err := os.Stat(target); err != nil || !info.IsDir() {
		return ""
	}
	return target
}
