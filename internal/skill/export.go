package skill

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"twofold/internal/safefile"
)

const (
	maxListedFiles   = 2000
	maxExportedFiles = 100
	maxExportedBytes = 4 << 20
)

// Export writes the skill into dir, for an agent that cannot read where it is kept, with the files that it refers to
// and those that they refer to. Left out are the front matter, which can grant tools and run hooks; hidden files;
// links that leave the skill's directory; and whatever passes the limits.
func (s Skill) Export(dir string) error {
	if err := safefile.Write(filepath.Join(dir, fileName), []byte(s.Body+"\n")); err != nil || s.Dir == "" {
		return err
	}
	source, err := os.OpenRoot(s.Dir)
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer target.Close()

	remaining := listFiles(source)
	files := 0
	room := int64(maxExportedBytes)
	for texts := []string{s.Body}; len(texts) > 0; texts = texts[1:] {
		var wanted []string
		wanted, remaining = referredTo(texts[0], remaining)
		for _, name := range wanted {
			info, err := source.Stat(name)
			if err != nil || !info.Mode().IsRegular() || info.Size() > room || files == maxExportedFiles {
				continue
			}
			content, err := source.ReadFile(name)
			if err != nil {
				continue // the skill still guides without one of its files
			}
			if err := write(target, name, content, info.Mode()); err != nil {
				return err
			}
			texts = append(texts, string(content))
			files++
			room -= info.Size()
		}
	}
	return nil
}

func listFiles(root *os.Root) (names []string) {
	// The callback passes no error on: what cannot be listed is left out.
	_ = fs.WalkDir(root.FS(), ".", func(name string, entry fs.DirEntry, _ error) error {
		switch {
		case entry == nil || len(names) == maxListedFiles:
			return fs.SkipAll
		case entry.IsDir() && name != "." && ignored(entry.Name()):
			return fs.SkipDir
		case !entry.IsDir() && !ignored(entry.Name()) && name != fileName:
			names = append(names, name)
		}
		return nil
	})
	return names
}

// referredTo splits names into those that content names, and the rest.
// Naming a folder brings all of it, since a script needs the modules beside it; such files come last.
func referredTo(content string, names []string) (wanted, rest []string) {
	var byFolder []string
	for _, name := range names {
		folder, _, nested := strings.Cut(name, "/")
		switch {
		case strings.Contains(content, path.Base(name)):
			wanted = append(wanted, name)
		case nested && strings.Contains(content, folder+"/"):
			byFolder = append(byFolder, name)
		default:
			rest = append(rest, name)
		}
	}
	return slices.Concat(wanted, byFolder), rest
}

func write(target *os.Root, name string, content []byte, like fs.FileMode) error {
	if err := target.MkdirAll(path.Dir(name), safefile.DirMode); err != nil {
		return err
	}
	return target.WriteFile(name, content, safefile.FileMode|like&0o100)
}
