package project

import (
	"strings"

	"twofold/internal/text"
)

// unknownText stands in a word for what a variable or a command would put there.
const unknownText = "$"

var (
	commentLine = text.Pattern(`(?m)^\s*(#|//).*$`)
	expansion   = text.Pattern(`\$\([^()]*\)|\$\{[^{}]*\}|\$\w+`)
	quotedText  = text.Pattern(`"[^"\n]*"|'[^'\n]*'`)
	// pipExtras is the [dev] of .[dev].
	pipExtras = text.Pattern(`\[\w[\w, -]*\](["'\s]|$)`)
	plainText = strings.NewReplacer("\\\r\n", " ", "\\\n", " ", "$(MAKE)", "make", "${MAKE}", "make")
	// currentFolder spells it as a path, which a variable would hide.
	currentFolder = strings.NewReplacer("$PWD", ".", "${PWD}", ".", "$(PWD)", ".", "$(pwd)", ".", "`pwd`", ".", "$(CURDIR)", ".")
	noQuotes      = strings.NewReplacer(`"`, "", `'`, "")
)

// splitCommands splits a script into commands, and those into words. It is no parser: it serves for shell,
// Makefiles and programs alike, and would rather give a word too many than miss one.
func splitCommands(script string) [][]string {
	script = plainText.Replace(commentLine().ReplaceAllString(script, ""))
	script = currentFolder.Replace(script)
	script = pipExtras().ReplaceAllString(script, "$1")
	// What an expansion holds may name files too: $(cat .version).
	expansions := strings.Join(expansion().FindAllString(script, -1), "\n")
	script = expansion().ReplaceAllLiteralString(script, unknownText) + "\n" + expansions
	var commands [][]string
	for _, command := range splitAtAny(script, "\n;&|()`") {
		commands = append(commands, splitWords(command))
	}
	return commands
}

func splitWords(command string) []string {
	// Quoted text may be one path with spaces, or a command for sh -c, so it is given both ways.
	const space = "\x00"
	joined := quotedText().ReplaceAllStringFunc(command, func(text string) string {
		if !strings.Contains(text, " ") {
			return text
		}
		return strings.ReplaceAll(text, " ", space) + " " + text
	})
	words := splitAtAny(noQuotes.Replace(strings.ReplaceAll(joined, `\ `, space)), " \t\r=,<>")
	for i, word := range words {
		words[i] = strings.ReplaceAll(word, space, " ")
	}
	return words
}

func splitAtAny(text, separators string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(separators, r) })
}

// asPath gives the relative path or glob that a word may be. Where the word does not tell, the glob is wider.
func asPath(word string) (name string, ok bool) {
	word = strings.Trim(word, "[]{}@")
	// A variable at the start is taken for one of the folders where words are looked up.
	rest, cut := strings.CutPrefix(word, unknownText+"/")
	if cut {
		word = "./" + rest
	}
	if strings.Trim(word, unknownText) == "" || strings.HasPrefix(word, "-") || strings.HasPrefix(word, "/") {
		return "", false
	}
	word = strings.Replace(word, "/...", "/*", 1)
	for _, wildcard := range []string{"**", "{"} {
		before, _, cut := strings.Cut(word, wildcard)
		if cut {
			word = before + "*"
		}
	}
	return strings.ReplaceAll(word, unknownText, "*"), true
}
