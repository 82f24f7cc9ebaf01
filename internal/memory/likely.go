package memory

import (
	"path"
	"slices"
	"strings"

	"twofold/internal/text"
)

// gistBytes is the start of a task, which says what it is about. A long task shares some words with any other.
const gistBytes = 500

var (
	// workWords say what is done, and not to what. Tasks that share only these are not alike.
	workWords = vocabularyOf(`allow build create delete drop enable extend handle implement improve introduce let refactor remove rename replace
		rewrite show speed support update write bug code command error feature flag function option test`)
	// genericNames are files and folders that most projects have, whatever they are about.
	genericNames = vocabularyOf(`main index init mod app src lib pkg cmd internal package module core common shared base util helper type
		test spec doc readme java`)
)

// likelyFiles guesses where a task will work before it has a plan.
type likelyFiles struct {
	task vocabulary
	// ofLikeTasks has the files that earlier tasks like this one changed.
	ofLikeTasks map[string]bool
}

func likelyFilesOf(task string, entries []Entry) likelyFiles {
	likely := likelyFiles{task: vocabularyOf(task), ofLikeTasks: map[string]bool{}}
	gist := vocabularyOf(text.Head(task, gistBytes)).without(workWords)
	for _, earlier := range entries {
		if earlier.Kind != Task || !isAlike(gist, earlier.Text) {
			continue
		}
		for _, file := range earlier.Files {
			likely.ofLikeTasks[file] = true
		}
	}
	return likely
}

// isAlike wants two shared words that are half of the shorter text. One will do where there is little else.
func isAlike(gist vocabulary, title string) bool {
	const few = 2
	own := len(gist.words)
	other := vocabularyOf(title).without(workWords).sharedWith(title)
	shared := gist.sharedWith(title)
	return shared >= few && 2*shared >= min(own, other) || shared == 1 && min(own, other) == 1 && max(own, other) <= few+1
}

// bearOn says whether a lesson is about these files. Past tasks are no lessons: they only lead to them.
func (l likelyFiles) bearOn(lesson Entry) bool {
	if lesson.Kind == Task || len(lesson.Files) == 0 {
		return false
	}
	// QA's lessons name all that their task changed, so sharing a README or a manifest is not enough.
	shared := 0
	for _, file := range lesson.Files {
		if l.hasChanged(path.Clean(file)) {
			shared++
		}
	}
	return 2*shared > len(lesson.Files) || slices.ContainsFunc(lesson.Files, l.isNamed)
}

// hasChanged also takes a folder, which a note may name.
func (l likelyFiles) hasChanged(place string) bool {
	for file := range l.ofLikeTasks {
		if file == place || strings.HasPrefix(file, place+"/") {
			return true
		}
	}
	return false
}

// isNamed says that the task has the words of a file's stem, or of its folder. Folders further up hold too much to tell.
func (l likelyFiles) isNamed(file string) bool {
	stem, _, _ := strings.Cut(strings.TrimPrefix(path.Base(file), "."), ".")
	if l.hasAllOf(stem) {
		return true
	}
	for _, folder := range slices.Backward(strings.Split(path.Dir(file), "/")) {
		if len(tellingWords(folder).words) > 0 {
			return l.hasAllOf(folder)
		}
	}
	return false
}

func (l likelyFiles) hasAllOf(name string) bool {
	words := tellingWords(name).words
	for word := range words {
		if !l.task.words[word] {
			return false
		}
	}
	return len(words) > 0
}

func tellingWords(name string) vocabulary {
	return vocabularyOf(name).without(genericNames).without(workWords)
}

func (v vocabulary) without(other vocabulary) vocabulary {
	rest := vocabulary{words: map[string]bool{}, compounds: v.compounds}
	for word := range v.words {
		if !other.words[word] {
			rest.words[word] = true
		}
	}
	return rest
}
