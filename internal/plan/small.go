package plan

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"twofold/internal/text"
)

const maxSmallWords = 25

var (
	// A quotation is the text to write or to find, and says nothing of the task's size.
	quotation   = regexp.MustCompile("\"[^\"]*\"|“[^”]*”|`[^`]*`|(^|\\s)'[^']*'")
	secondPart  = regexp.MustCompile(`[;\n]|[.!?,]\s+\S|\s[&+]\s`)
	joiners     = strings.Fields(`and also then plus additionally`)
	largeWords  = strings.Fields(`all every each everywhere across throughout entire whole codebase project repo repository implement refactor rewrite redesign restructure migrate migration port convert integrate integration split support system feature framework service api endpoint endpoints database schema auth oauth authentication authorization login sso payment payments billing cache caching concurrency parallel async race deadlock security encryption plugin pipeline dashboard described according spec plan`)
	editVerbs   = strings.Fields(`fix correct change set update rename remove delete replace bump add append insert reword edit`)
	addVerbs    = strings.Fields(`add append insert`)
	wordingOnly = strings.Fields(`typo typos misspelling`)
	// What an edit must be about to be small. The verb and a file are not enough: "add rate limiting to server.go".
	smallThings = strings.Fields(`typo typos spelling grammar wording comment docstring line link url badge heading title sentence word message label version year import constant variable default timeout`)

	extensions   = strings.Fields(`c cc cfg cpp cs css go h hpp html ini java js json jsx kt md mjs mod php py rb rs rst scss sh sql swift toml ts tsx txt vue xml yaml yml`)
	plainNames   = strings.Fields(`readme license changelog makefile dockerfile .gitignore .dockerignore .editorconfig .gitattributes`)
	productNames = strings.Fields(`node.js next.js nuxt.js vue.js react.js express.js three.js d3.js chart.js`)
)

// Small says whether a task is plainly one small edit, which needs no planner, and why or why not.
// It reads English only, and when in doubt says no: that costs one call, where a large task without a plan costs rounds.
func Small(task string) (small bool, why string) {
	task = strings.TrimSpace(task)
	if len(strings.Fields(task)) > maxSmallWords {
		return false, "it takes more than a short sentence to describe"
	}
	files := namedFiles(task)
	prose := quotation.ReplaceAllString(task, " ")
	quotes := prose != task
	var words []string
	for _, field := range strings.Fields(prose) {
		if fileName(field) == "" {
			words = append(words, text.Words(strings.ToLower(field))...)
		}
	}
	if len(words) > 0 && words[0] == "please" {
		words = words[1:]
	}
	mentions := func(list []string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(list, word) })
	}
	switch {
	case secondPart.MatchString(prose) || mentions(joiners):
		return false, "it asks for more than one thing"
	case len(files) > 1:
		return false, "it names more than one file"
	case mentions(largeWords):
		return false, "it may reach far into the code"
	case len(words) == 0 || !slices.Contains(editVerbs, words[0]):
		return false, "it is not plainly one edit"
	case (words[0] == "fix" || words[0] == "correct") && namesThing(words, wordingOnly):
		return true, "it only corrects spelling"
	case slices.Contains(addVerbs, words[0]) && qualified(objectOf(words)):
		return false, "it adds something that may be a feature"
	case len(files) == 1 && (words[0] == "rename" || namesThing(words, smallThings) || quotes && len(objectOf(words)) == 0):
		return true, "it is one edit to one file"
	}
	return false, "it is not plainly one edit"
}

var prepositions = strings.Fields(`in to from of on at for with into inside about above below after before that`)

// objectOf gives the words between the verb and the first preposition.
func objectOf(words []string) []string {
	object := words[1:]
	if end := slices.IndexFunc(object, func(word string) bool { return slices.Contains(prepositions, word) }); end >= 0 {
		return object[:end]
	}
	return object
}

// qualified tells "a CSV import" and "a command line" from "the missing import" and "a line".
func qualified(object []string) bool {
	return len(object) > 1 && slices.ContainsFunc(object[:len(object)-1], func(word string) bool {
		return !slices.Contains([]string{"a", "an", "the", "one", "missing", "blank", "short", "doc"}, word)
	})
}

// namesThing looks only at the object's last word, which tells "the error message" from "a message queue".
func namesThing(words, things []string) bool {
	object := objectOf(words)
	return len(object) > 0 && slices.Contains(things, object[len(object)-1])
}

func namedFiles(task string) []string {
	var files []string
	for _, field := range strings.Fields(task) {
		if name := fileName(field); name != "" && !slices.Contains(files, name) {
			files = append(files, name)
		}
	}
	return files
}

// fileName gives the one file that a word of the task names, if it does.
func fileName(field string) string {
	name := strings.ToLower(strings.TrimRight(strings.TrimLeft(field, "`'\"(“"), "`'\")”.,:;!?"))
	if strings.ContainsAny(name, "*?") || slices.Contains(productNames, name) {
		return ""
	}
	if slices.Contains(plainNames, path.Base(name)) || slices.Contains(extensions, strings.TrimPrefix(path.Ext(name), ".")) {
		return name
	}
	return ""
}
