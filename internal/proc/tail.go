package proc

import (
	"strings"
	"sync"
	"unicode/utf8"
)

// Tail is a writer that keeps the end of what it is given. It is safe for concurrent use.
type Tail struct {
	mutex sync.Mutex
	limit int
	// kept grows to twice the limit, so that small writes seldom move it.
	kept []byte
}

// NewTail keeps the last n bytes.
func NewTail(n int) *Tail { return &Tail{limit: n} }

func (t *Tail) Write(p []byte) (int, error) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.kept = append(t.kept, last(p, t.limit)...)
	if len(t.kept) > 2*t.limit {
		t.kept = append(t.kept[:0], last(t.kept, t.limit)...)
	}
	return len(p), nil
}

// String is valid UTF-8, and leaves out a first character that was cut.
func (t *Tail) String() string {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	end := last(t.kept, t.limit)
	for cut := 1; cut < utf8.UTFMax && len(end) > 0 && !utf8.RuneStart(end[0]); cut++ {
		end = end[1:]
	}
	return strings.ToValidUTF8(string(end), string(utf8.RuneError))
}

func last(p []byte, n int) []byte { return p[max(0, len(p)-n):] }
