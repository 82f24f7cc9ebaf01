package git

import (
	"context"
	"io/fs"
	"slices"
	"strings"
)

// Listing is the files of a commit, of which some have been read at once.
type Listing struct {
	// Names is sorted.
	Names []string
	Files fs.FS
}

// ListFiles reads ahead the files that are wanted and no larger than limit. Any other costs a git process when it is opened.
func (d Dir) ListFiles(ctx context.Context, commit ID, wanted func(name string) bool, limit int) (Listing, error) {
	files, err := d.WholeTree(ctx, commit)
	if err != nil {
		return Listing{}, err
	}
	var names, ahead, objects []string
	for _, file := range files {
		names = append(names, file.Path)
		if wanted(file.Path) {
			ahead = append(ahead, file.Path)
			objects = append(objects, string(file.Blob))
		}
	}
	slices.Sort(names)
	contents := map[string][]byte{}
	err = d.Peek(ctx, objects, limit, func(i int, start []byte, size int) {
		if size <= limit {
			contents[ahead[i]] = slices.Clone(start)
		}
	})
	return Listing{Names: names, Files: commitFS(func(name string) ([]byte, error) {
		if content, isRead := contents[name]; isRead {
			return content, nil
		}
		return d.ReadFile(ctx, commit, name)
	})}, err
}

// Search gives, for each of the words, the commit's files with an extension that hold it. Of two words at one place, the longer counts.
func (d Dir) Search(ctx context.Context, commit ID, words []string, extension string) (map[string][]string, error) {
	search := question("--no-literal-pathspecs", "grep", "-z", "--only-matching", "--fixed-strings", "--no-line-number", "--no-column", "--full-name", "-I", "-f", "-",
		string(commit), "--", "*"+extension)
	search.stdin = strings.NewReader(strings.Join(words, "\n") + "\n")
	output, _, err := d.do(ctx, search)
	found := map[string][]string{}
	for line := range strings.Lines(output) {
		file, word, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "\x00")
		found[word] = append(found[word], strings.TrimPrefix(file, string(commit)+":"))
	}
	return found, err
}
