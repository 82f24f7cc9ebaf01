package store

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"twofold/internal/git"
	"twofold/internal/safefile"
)

// maxRecent is how many earlier reviews on the same terms a new one looks through.
const maxRecent = 100

// Listed is one review among those that began on the same terms. It is empty for a line that is damaged.
type Listed struct {
	ID     string     `json:"id"`
	Branch git.Branch `json:"branch,omitempty"`
	// IsFresh says that the reviews of the same work before it are forgotten.
	IsFresh bool `json:"fresh,omitempty"`
}

// reviewsDir has a file for each set of terms, with a line for each review.
func (s Store) reviewsDir() string { return filepath.Join(s.Dir, "reviews") }

// ListReview notes that a review has begun on these terms.
func (s Store) ListReview(terms string, review Listed) error {
	if err := os.MkdirAll(s.reviewsDir(), safefile.DirMode); err != nil {
		return err
	}
	list, err := os.OpenFile(filepath.Join(s.reviewsDir(), terms), os.O_WRONLY|os.O_CREATE|os.O_APPEND, safefile.FileMode)
	if err != nil {
		return err
	}
	line, _ := json.Marshal(review) // Plain data cannot fail.
	// The line break comes first, so that a line which was cut short spoils no other.
	_, err = list.WriteString("\n" + string(line))
	return errors.Join(err, list.Close())
}

// RecentReviews gives the last reviews on these terms, newest first. A list that cannot be read has none.
func (s Store) RecentReviews(terms string) (recent []Listed) {
	raw, _ := os.ReadFile(filepath.Join(s.reviewsDir(), terms))
	lines := strings.Fields(string(raw)) // Neither an id nor a branch has a space.
	for _, line := range slices.Backward(lines[max(0, len(lines)-maxRecent):]) {
		var review Listed
		if json.Unmarshal([]byte(line), &review) != nil || !filepath.IsLocal(review.ID) {
			review = Listed{}
		}
		recent = append(recent, review)
	}
	return recent
}

// PruneReviews removes the lists whose runs are all gone.
func (s Store) PruneReviews() error {
	lists, err := os.ReadDir(s.reviewsDir())
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	isKept := func(review Listed) bool { return !s.lastWritten(review.ID).IsZero() }
	for _, list := range lists {
		if !slices.ContainsFunc(s.RecentReviews(list.Name()), isKept) {
			err = errors.Join(err, os.RemoveAll(filepath.Join(s.reviewsDir(), list.Name())))
		}
	}
	return err
}
