package memory

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"

	"twofold/internal/text"
)

// What goes into a prompt is paid for in every call.
const (
	maxRelevant      = 20
	maxRelevantBytes = 4 << 10
	maxNoteBytes     = 1 << 10
)

// What speaks for an entry. It takes minScore to be shown, so one shared word or directory is not enough.
const (
	scoreNote       = 8
	scoreSameFile   = 4
	scoreLikelyFile = 3
	scoreSameDir    = 1
	scoreDecision   = 1
	maxScoredWords  = 3
	minScore        = 2
)

// Relevant picks the entries that bear on a task and its files, best first, and newest first among equals.
// A note that names no file bears on everything. With no files, as for a planner, the likely ones stand in.
func Relevant(entries []Entry, task string, files []string) []Entry {
	work := newSubject(task, files)
	if len(files) == 0 {
		work.likely = likelyFilesOf(task, entries)
	}
	type scored struct {
		Entry
		score int
	}
	var candidates []scored
	for _, entry := range slices.Backward(entries) {
		if score := work.score(entry); score >= minScore {
			candidates = append(candidates, scored{entry, score})
		}
	}
	slices.SortStableFunc(candidates, func(a, b scored) int { return cmp.Compare(b.score, a.score) })

	var chosen []Entry
	room := maxRelevantBytes
	for _, candidate := range candidates {
		candidate.Text = text.Head(candidate.Text, maxNoteBytes)
		if size := len(candidate.markdown()); size <= room && len(chosen) < maxRelevant {
			chosen = append(chosen, candidate.Entry)
			room -= size
		}
	}
	return chosen
}

// subject is the work at hand.
type subject struct {
	words  vocabulary      // the task's
	named  map[string]bool // what looks like a path in the task
	paths  map[string]bool // the files, and every directory above them
	dirs   map[string]bool // the directories that hold the files
	likely likelyFiles     // empty if the files are known
}

func newSubject(task string, files []string) subject {
	s := subject{words: vocabularyOf(task), named: pathsIn(task), paths: map[string]bool{}, dirs: map[string]bool{}}
	for _, file := range files {
		s.dirs[path.Dir(file)] = true
		for ; file != "." && file != "/"; file = path.Dir(file) {
			s.paths[file] = true
		}
	}
	return s
}

func (s subject) score(entry Entry) int {
	place := 0
	for _, file := range entry.Files {
		if s.paths[path.Clean(file)] || s.named[path.Clean(file)] || s.named[path.Base(file)] {
			place = scoreSameFile
		} else if s.dirs[path.Dir(file)] {
			place = max(place, scoreSameDir)
		}
	}
	if s.likely.bearOn(entry) {
		place = max(place, scoreLikelyFile)
	}
	shared := s.words.sharedWith(entry.Text + " " + strings.Join(entry.Files, " "))
	score := place + min(shared, maxScoredWords)
	switch {
	case entry.Kind == Note && (len(entry.Files) == 0 || score >= minScore):
		score += scoreNote
	case entry.Kind == Decision && score > 0:
		score += scoreDecision
	}
	return score
}

// pathsIn finds what looks like a path. Where a script has no spaces, its letters and punctuation may touch one.
func pathsIn(task string) map[string]bool {
	endsPath := func(r rune) bool {
		return unicode.IsSpace(r) || r > unicode.MaxASCII && (unicode.IsPunct(r) || scriptOf(r) != spaced && scriptOf(r) != none)
	}
	paths := map[string]bool{}
	for _, word := range slices.Concat(strings.Fields(task), strings.FieldsFunc(task, endsPath)) {
		word = strings.TrimRight(strings.TrimLeft(word, "`'\"("), "`'\").,:;")
		if strings.ContainsAny(word, "./") {
			paths[path.Clean(word)] = true
		}
	}
	return paths
}
