package rules

import (
	"slices"

	"twofold/internal/text"
)

// Rules are paid for in every call.
const (
	maxFiles     = 500
	maxFileBytes = 64 << 10
	maxAllBytes  = 256 << 10
	// maxPossibleBytes is for the rules that may not apply at all.
	maxPossibleBytes = 128 << 10
)

func sizeOf(documents []Document) (size int) {
	for _, one := range documents {
		size += len(one.Text)
	}
	return size
}

// cutToFit shortens the longest documents, so that one large file does not crowd out the others.
func cutToFit(documents []Document, problems *problems) []Document {
	limit := limitFor(documents)
	for i, one := range documents {
		if len(one.Text) > limit {
			documents[i].Text = text.Head(one.Text, limit)
			problems.cut(one.Path)
		}
	}
	return documents
}

// limitFor is the largest size for one document at which all fit.
func limitFor(documents []Document) int {
	var sizes []int
	for _, one := range documents {
		sizes = append(sizes, min(len(one.Text), maxFileBytes))
	}
	slices.Sort(sizes)
	room := maxAllBytes
	for i, size := range sizes {
		share := room / (len(sizes) - i)
		if size > share {
			return share
		}
		room -= size
	}
	return maxFileBytes
}

// takeWhatFits takes whole documents, and names the others.
func takeWhatFits(documents []Document, room int, problems *problems) (taken []Document, unsent []string) {
	room = min(room, maxPossibleBytes)
	for _, one := range documents {
		if len(one.Text) > min(room, maxFileBytes) {
			unsent = append(unsent, one.Path)
			continue
		}
		taken = append(taken, one)
		room -= len(one.Text)
	}
	if len(unsent) > 0 {
		problems.onlyNamed(unsent)
	}
	return taken, unsent
}
