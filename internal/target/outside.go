package target

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"twofold/internal/change"
	"twofold/internal/fault"
	"twofold/internal/git"
	"twofold/internal/outside"
)

// tellingFolders is how many of the folders above a document outside the repository may say what it is.
const tellingFolders = 3

// takeFromOutside reads a document that lies outside the repository, and returns its name in the snapshot.
func (r *resolver) takeFromOutside(given, realPath string) (name string, err error) {
	refuse := func(why, cure string) error {
		return fault.New(fault.Usage, fmt.Sprintf("%s is outside the repository %s, and %s", given, r.repo.Path, why), cure)
	}
	info, err := os.Stat(realPath)
	switch {
	case errors.Is(err, os.ErrNotExist):
		return "", noSuchPath(given)
	case err == nil && info.IsDir():
		return "", refuse("is a folder", "name the documents in it one by one; to review code, run the review in its own repository")
	case !change.IsDocument(filepath.Base(realPath)):
		return "", refuse("is not a document such as a .md or .txt file", "run the review in its own repository, or copy it into this one; it need not be committed")
	case r.OfCommit:
		return "", refuse("so in no commit", "leave out --commit and --head")
	}
	file, err := outside.Read(realPath)
	if err != nil {
		return "", refuse("cannot be read: "+err.Error(), "name a readable file of text")
	}
	if len(strings.TrimSpace(string(file.Text()))) == 0 {
		return "", refuse("is empty", "save it first")
	}
	name = outside.NameOf(realPath)
	if r.Outside == nil {
		r.Outside = outside.Documents{}
		r.outsideTexts = map[string][]byte{}
	}
	r.Outside[name] = realPath
	r.outsideTexts[name] = file.Text()
	return name, nil
}

// insidePaths leaves out the documents from outside.
func (r *resolver) insidePaths() []string {
	return slices.DeleteFunc(slices.Clone(r.Paths), func(name string) bool { return r.Outside[name] != "" })
}

// pathsAsKnown gives the paths as the user knows them.
func (r *resolver) pathsAsKnown() []string {
	known := r.insidePaths()
	for _, name := range r.Outside.Names() {
		known = append(known, outside.Short(r.Outside[name]))
	}
	return known
}

// withOutside snapshots the checkout together with the documents, and judges the target as that commit has it.
func (r *resolver) withOutside(ctx context.Context, span change.Span) error {
	var inside change.Change
	var err error
	span.Paths = r.insidePaths()
	if len(span.Paths) > 0 {
		inside, err = change.Load(ctx, r.repo.Dir, span)
	}
	if err != nil {
		return err
	}
	if err := r.includeOutside(ctx, span.Draft); err != nil {
		return err
	}
	if err := r.store(ctx, span.Draft, inside); err != nil {
		return err
	}
	span.Draft = nil
	span.To = r.Snapshot
	span.Paths = r.Paths
	_, err = r.load(ctx, span)
	return err
}

func (r *resolver) includeOutside(ctx context.Context, draft *git.Draft) error {
	for name, content := range r.outsideTexts {
		if err := draft.Include(ctx, name, content); err != nil {
			return err
		}
	}
	return nil
}

// atRealPlaces gives the documents from outside their nearest folders back, by which a plan is known.
func (r *resolver) atRealPlaces(documents []change.Document) []change.Document {
	for i, document := range documents {
		if realPath := r.Outside[document.Path]; realPath != "" {
			parts := strings.Split(outside.Short(realPath), "/")
			documents[i].Path = path.Join(parts[max(0, len(parts)-tellingFolders-1):]...)
		}
	}
	return documents
}
