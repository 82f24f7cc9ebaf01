package cli

import (
	"slices"
	"strings"
	"sync/atomic"

	"twofold/internal/agent/redact"
	"twofold/internal/event"
	"twofold/internal/text"
)

// maxShownArgumentBytes keeps a schema or a list of instructions from filling the screen.
const maxShownArgumentBytes = 300

// commandLog shows the commands of --verbose.
type commandLog struct {
	print func(line string)
	// progress takes the lines while a run is watched, so that they do not tear the live view.
	progress atomic.Pointer[event.Sink]
}

func (l *commandLog) show(dir string, argv, env []string) {
	secrets := redact.New(slices.Concat(env, namedValues(argv)))
	words := make([]string, len(argv))
	for i, argument := range argv {
		words[i] = text.ShellWord(text.Line(secrets.String(argument), maxShownArgumentBytes))
	}
	line := "+ " + strings.Join(words, " ") + "  # in " + text.Line(dir, maxShownArgumentBytes)
	if sink := l.progress.Load(); sink != nil {
		(*sink)(event.Noted{Text: line})
		return
	}
	l.print(line)
}

// namedValues reads a command line as NAME=value entries, so that a secret is blanked which is not in the environment:
// one after --api-key, in TOKEN=value, or in a URL.
func namedValues(argv []string) (entries []string) {
	unquote := strings.NewReplacer(`"`, "", `'`, "")
	flag := ""
	for word := range strings.FieldsSeq(unquote.Replace(strings.Join(argv, " "))) {
		entries = append(entries, flag+"="+word)
		if strings.Contains(word, "=") {
			entries = append(entries, word)
		}
		flag = ""
		if strings.HasPrefix(word, "-") && !strings.Contains(word, "=") {
			flag = word
		}
	}
	return entries
}
