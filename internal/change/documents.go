package change

import (
	"context"
	"slices"
	"strings"

	"twofold/internal/git"
	"twofold/internal/text"
)

// documentStartBytes is as much of a document as it takes to tell what it is.
const documentStartBytes = 64 << 10

// Document is a file of prose.
type Document struct {
	Path string
	// Start is the beginning of its text, decoded. It is empty if only the path is known.
	Start string
}

// Documents reads the start of each document among files, as the span leaves it. A deleted one has only its path.
func (s Span) Documents(ctx context.Context, dir git.Dir, files []string) ([]Document, error) {
	documents := documentsAmong(files)
	var entries []git.Entry
	var read []*Document
	for i, document := range documents {
		entry := git.Entry{Path: document.Path, Blob: git.OnDisk}
		if s.Draft == nil {
			entry.Blob = s.To + ":" + git.ID(document.Path)
		}
		if !strings.Contains(document.Path, "\n") { // git takes one name a line.
			entries = append(entries, entry)
			read = append(read, &documents[i])
		}
	}
	err := dir.PeekFiles(ctx, entries, documentStartBytes, func(i int, start []byte, _ int) {
		read[i].Start = text.Decode(start)
	})
	return documents, err
}

func documentsAmong(files []string) (documents []Document) {
	for _, file := range files {
		if IsDocument(file) {
			documents = append(documents, Document{Path: file})
		}
	}
	return documents
}

func hasPlan(documents []Document) bool { return slices.ContainsFunc(documents, Document.IsPlan) }
