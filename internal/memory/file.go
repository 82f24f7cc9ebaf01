package memory

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"twofold/internal/fault"
	"twofold/internal/safefile"
	"twofold/internal/text"
)

// maxFileBytes leaves a person's notes ample room beside the most that Twofold writes.
const maxFileBytes = 1 << 20

// File is the memory of one repository. Several processes may use it at once.
type File struct{ path string }

// Open names the memory kept in dir. Nothing is created until something is added.
func Open(dir string) File { return File{path: filepath.Join(dir, "memory.md")} }

// Path is where a person finds the file.
func (f File) Path() string { return f.path }

// All lists the entries, oldest first.
func (f File) All() ([]Entry, error) {
	doc, _, err := f.read()
	return doc.entries(), err
}

// Add remembers the entries under today's date. One that is empty or already there is skipped, so a resumed run may add again.
func (f File) Add(ctx context.Context, entries ...Entry) error {
	if len(entries) == 0 {
		return nil
	}
	today := time.Now().Format(time.DateOnly)
	return f.update(ctx, func(doc document) (document, error) {
		for _, entry := range entries {
			if entry = entry.cleaned(today); entry.Text != "" && !doc.has(entry.ID) {
				doc = append(doc, line{raw: entry.markdown(), entry: entry})
			}
		}
		return doc.bounded(), nil
	})
}

// Forget removes the entry with that id.
func (f File) Forget(ctx context.Context, id string) error {
	return f.update(ctx, func(doc document) (document, error) {
		if !doc.has(id) {
			return nil, fault.New(fault.Usage, fmt.Sprintf("the memory has no entry %q", id), "run `twofold memory` to see the ids")
		}
		return slices.DeleteFunc(doc, func(l line) bool { return l.entry.ID == id }), nil
	})
}

func (f File) update(ctx context.Context, change func(document) (document, error)) error {
	unlock, err := safefile.Lock(ctx, f.path+".lock")
	if err != nil {
		return err
	}
	defer unlock()
	doc, saved, err := f.read()
	if err != nil {
		return err
	}
	if doc, err = change(doc); err != nil {
		return err
	}
	encoded, err := saved.encode(doc)
	if err != nil {
		return err
	}
	return safefile.Write(f.path, encoded)
}

func (f File) read() (document, form, error) {
	raw, err := text.ReadBytes(f.path, maxFileBytes)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, form{}, fault.New(fault.State, fmt.Sprintf("the memory %s cannot be read: %v", f.path, err), "mend, shorten or delete that file")
	}
	content, saved := decode(raw)
	if strings.ContainsRune(content, 0) {
		return nil, saved, fault.New(fault.State, fmt.Sprintf("the memory %s is not text", f.path), "save it as UTF-8, or delete it")
	}
	switch version := versionPattern().FindStringSubmatch(text.WithLF(content)); {
	case version == nil:
		content = strings.ReplaceAll(header, "\n", saved.newline) + content
	case version[1] != formatVersion:
		return nil, saved, fault.New(fault.State,
			fmt.Sprintf("the memory %s has format %s, and this Twofold reads format %s", f.path, text.Line(version[1], 20), formatVersion),
			"upgrade Twofold, or move that file away")
	}
	return parse(content), saved, nil
}
