package project

import (
	"slices"
	"strings"

	"twofold/internal/text"
)

var (
	assignment = text.Pattern(`^\w+=`)
	plainName  = text.Pattern(`^\w[\w.+-]*$`)
	// leadingWords come before a command's program, and shellWords begin a command that has none.
	leadingWords = strings.Fields(`! if then else elif while until do time exec env`)
	shellWords   = strings.Fields(`for case esac fi done cd pushd popd export set unset exit return source eval trap read test true false
		echo printf umask ulimit wait shift command type local break continue`)
)

// Runner is what a command needs to have installed: a program, or a module of that Python.
type Runner struct{ Program, Module string }

// RunnersOf reads those that a shell command names outright. It passes over paths and variables, and whatever follows a change of PATH.
func RunnersOf(command string) (runners []Runner) {
	command = quotedText().ReplaceAllString(expansion().ReplaceAllString(command, "$$"), "$$")
	for _, simple := range splitAtAny(strings.NewReplacer(">&", ">", "&>", ">").Replace(command), "\n;&|(){}") {
		words := strings.Fields(simple)
		for len(words) > 0 && !changesPath(words) && (assignment().MatchString(words[0]) || slices.Contains(leadingWords, words[0])) {
			words = words[1:]
		}
		switch {
		case len(words) == 0:
		case changesPath(words):
			return runners
		case strings.HasPrefix(words[0], "python") && len(words) > 2 && words[1] == "-m" && plainName().MatchString(words[2]):
			runners = append(runners, Runner{Program: words[0], Module: words[2]})
		case plainName().MatchString(words[0]) && !slices.Contains(shellWords, words[0]):
			runners = append(runners, Runner{Program: words[0]})
		case words[0] == "./mvnw" || words[0] == "./gradlew":
			runners = append(runners, Runner{Program: "java"})
		}
	}
	return runners
}

func changesPath(words []string) bool {
	return slices.Contains([]string{".", "source", "eval", "export", "case"}, words[0]) || strings.HasPrefix(words[0], "PATH=")
}
