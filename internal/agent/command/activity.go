package command

import (
	"bytes"

	"twofold/internal/agent"
	"twofold/internal/text"
)

const activityBytes = 120

// activity reports a program's error output as progress, line by line.
type activity struct {
	report func(agent.Progress)
	// line is the beginning of the line that is being written.
	line []byte
}

func (a *activity) Write(p []byte) (int, error) {
	if len(p) == 0 || a.report == nil {
		return len(p), nil
	}
	// One report for each write is enough for a screen.
	var latest []byte
	for part := range bytes.Lines(bytes.ReplaceAll(p, []byte("\r"), []byte("\n"))) {
		a.line = append(a.line, part[:min(len(part), 2*activityBytes-len(a.line))]...)
		if part[len(part)-1] != '\n' {
			break
		}
		if len(bytes.TrimSpace(a.line)) > 0 {
			latest = append(latest[:0], a.line...)
		}
		a.line = a.line[:0]
	}
	a.report(agent.Progress{Activity: text.Line(string(latest), activityBytes)})
	return len(p), nil
}
