package review

import (
	"os"
	"path/filepath"

	"twofold/internal/issue"
	"twofold/internal/report"
	"twofold/internal/safefile"
)

// planRounds is where in a run's directory the round files of its plan go, since they have the same names.
const planRounds = "plan"

func (r *round) writeRoundFiles() error {
	dir := r.Journal.Dir()
	if r.stage == issue.StagePlan {
		dir = filepath.Join(dir, planRounds)
	}
	if err := os.MkdirAll(dir, safefile.DirMode); err != nil {
		return err
	}
	files := report.RoundFiles(report.Round{
		Number: r.number, Head: string(r.in.Head()), Team: r.team,
		Reviewers: [2]string{string(r.seat(issue.First)), string(r.seat(issue.Second))},
		Issues:    r.run().IssuesOf(r.stage),
	})
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), safefile.FileMode); err != nil {
			return err
		}
	}
	return nil
}

// RemoveRoundFiles removes them from a run's directory, which holds none of the user's documents.
func RemoveRoundFiles(runDir string) {
	_ = os.RemoveAll(filepath.Join(runDir, planRounds))
	entries, _ := os.ReadDir(runDir)
	for _, entry := range entries {
		if matched, _ := filepath.Match("*review-*round-*.md", entry.Name()); matched {
			_ = os.Remove(filepath.Join(runDir, entry.Name()))
		}
	}
}
