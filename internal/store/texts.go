package store

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"

	"twofold/internal/safefile"
)

// PlanFile is where a run's plan waits for approval.
func (o *Owner) PlanFile() string { return filepath.Join(o.Dir(), "plan.md") }

// KeepUnsent stores words of the user's that no run has taken, and returns their file.
func (s Store) KeepUnsent(words string) (string, error) {
	path := filepath.Join(s.Dir, "unsent", fmt.Sprintf("%.4x.md", sha256.Sum256([]byte(words))))
	return path, safefile.Write(path, []byte(words+"\n"))
}
