package store

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"twofold/internal/safefile"
)

// maxRecent is how many earlier reviews on the same terms a new one looks through.
const maxRecent = 20

// reviewsDir has a file for each set of terms, which lists the reviews that began on them, a line each.
func (s Store) reviewsDir() string { return filepath.Join(s.Dir, "reviews") }

// ListReview notes that a review has begun on these terms. If it is to be alone, those before it are forgotten, though their runs stay.
func (s Store) ListReview(terms, id string, alone bool) error {
	if err := os.MkdirAll(s.reviewsDir(), safefile.DirMode); err != nil {
		return err
	}
	mode := os.O_WRONLY | os.O_CREATE | os.O_APPEND
	if alone {
		mode |= os.O_TRUNC
	}
	list, err := os.OpenFile(filepath.Join(s.reviewsDir(), terms), mode, safefile.FileMode)
	if err != nil {
		return err
	}
	// The line break comes first, so that a line which was cut short spoils no other.
	_, err = list.WriteString("\n" + id)
	return errors.Join(err, list.Close())
}

// RecentReviews gives the ids of the last reviews on these terms, newest first. A list that cannot be read has none.
func (s Store) RecentReviews(terms string) []string {
	raw, _ := os.ReadFile(filepath.Join(s.reviewsDir(), terms))
	ids := strings.Fields(string(raw))
	slices.Reverse(ids)
	return ids[:min(len(ids), maxRecent)]
}

// PruneReviews removes the lists whose newest run is gone, since nothing before that one is ever built on.
func (s Store) PruneReviews() error {
	lists, err := os.ReadDir(s.reviewsDir())
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for _, list := range lists {
		ids := s.RecentReviews(list.Name())
		if len(ids) == 0 || s.lastWritten(ids[0]).IsZero() {
			err = errors.Join(err, os.RemoveAll(filepath.Join(s.reviewsDir(), list.Name())))
		}
	}
	return err
}
