package memory

import (
	"cmp"
	"path"
	"slices"
	"strings"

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
	scoreNote      = 8
	scoreSameFile  = 4
	scoreSameDir   = 1
	scoreDecision  = 1
	maxScoredWords = 3
	minScore       = 2
)

var commonWords = strings.Fields(`add added all also and any are but can change does file fix fixed for from has have into
	its make merged more new not now only should that the their then there this use was were when which will with`)

// Relevant picks the entries that bear on a task and its files, best first, and newest first among equals.
// A note that names no file bears on everything.
func Relevant(entries []Entry, task string, files []string) []Entry {
	work := newSubject(task, files)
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
			chosen, room = append(chosen, candidate.Entry), room-size
		}
	}
	return chosen
}

// subject is the work at hand.
type subject struct {
	words map[string]bool // the task's keywords
	named map[string]bool // what looks like a path in the task
	paths map[string]bool // the files, and every directory above them
	dirs  map[string]bool // the directories that hold the files
}

func newSubject(task string, files []string) subject {
	s := subject{words: keywords(task), named: map[string]bool{}, paths: map[string]bool{}, dirs: map[string]bool{}}
	for _, word := range strings.Fields(task) {
		if word = strings.TrimRight(strings.TrimLeft(word, "`'\"("), "`'\").,:;"); strings.ContainsAny(word, "./") {
			s.named[path.Clean(word)] = true
		}
	}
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
	shared := 0
	for word := range keywords(entry.Text + " " + strings.Join(entry.Files, " ")) {
		if s.words[word] {
			shared++
		}
	}
	score := place + min(shared, maxScoredWords)
	switch {
	case entry.Kind == Note && (len(entry.Files) == 0 || score >= minScore):
		score += scoreNote
	case entry.Kind == Decision && score > 0:
		score += scoreDecision
	}
	return score
}

func keywords(s string) map[string]bool {
	words := map[string]bool{}
	for _, word := range text.Words(s) {
		if len(word) > 2 && !slices.Contains(commonWords, word) {
			words[strings.TrimSuffix(word, "s")] = true
		}
	}
	return words
}
