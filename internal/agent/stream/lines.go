package stream

import (
	"bytes"

	"twofold/internal/protocol"
)

// MaxLineBytes leaves room for the largest answer, which Claude Code prints twice on one line, once escaped.
const MaxLineBytes = 3 * protocol.MaxAnswerBytes

// keptBufferBytes is the largest buffer that is kept for the next line.
const keptBufferBytes = 1 << 20

// lines is a writer that hands on one line at a time. Of a line over the limit it keeps only the beginning.
type lines struct {
	limit  int
	handle func(line []byte, whole bool)

	line []byte
	cut  bool
}

func (l *lines) Write(p []byte) (int, error) {
	for rest, ended := p, true; ended; {
		var piece []byte
		piece, rest, ended = bytes.Cut(rest, []byte("\n"))
		room := l.limit - len(l.line)
		l.line = append(l.line, piece[:min(room, len(piece))]...)
		l.cut = l.cut || len(piece) > room
		if ended {
			l.flush()
		}
	}
	return len(p), nil
}

// flush ends the line in hand.
func (l *lines) flush() {
	if len(l.line) > 0 {
		l.handle(l.line, !l.cut)
	}
	l.line = l.line[:0]
	l.cut = false
	if cap(l.line) > keptBufferBytes {
		l.line = nil
	}
}
