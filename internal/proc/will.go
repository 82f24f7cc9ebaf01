package proc

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"strings"
)

// will is what the guardian clears away, beside the processes that it finds by their mark.
type will struct {
	processes []identity
	paths     []string
}

const (
	processLine = "process %d %d\n"
	pathLine    = "path %q\n"
	endLine     = "end\n"
)

func (w will) String() string {
	var text strings.Builder
	for _, p := range w.processes {
		fmt.Fprintf(&text, processLine, p.pid, p.began)
	}
	for _, path := range w.paths {
		fmt.Fprintf(&text, pathLine, path)
	}
	return text.String() + endLine
}

// lastWill reads wills until their writer is gone, and returns the last whole one.
func lastWill(r io.Reader) will {
	var whole, draft will
	for lines := bufio.NewReader(r); ; {
		line, err := lines.ReadString('\n')
		if err != nil {
			return whole
		}
		var p identity
		var path string
		if _, err := fmt.Sscanf(line, processLine, &p.pid, &p.began); err == nil {
			draft.processes = append(draft.processes, p)
		} else if _, err := fmt.Sscanf(line, pathLine, &path); err == nil {
			draft.paths = append(draft.paths, path)
		} else if line == endLine {
			whole = draft
			draft = will{}
		}
	}
}

func (w will) tree(mark string) *tree {
	t := newTree(mark)
	for _, p := range w.processes {
		t.known[p] = true
	}
	return t
}

func (w will) removePaths() {
	for _, path := range w.paths {
		_ = os.RemoveAll(path)
	}
}
