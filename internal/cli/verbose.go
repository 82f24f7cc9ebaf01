package cli

import (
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
	secrets := redact.New(env)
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
