package store

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"twofold/internal/config"
	"twofold/internal/proc"
	"twofold/internal/protocol"
	"twofold/internal/safefile"
)

// The files of one call.
const (
	PromptFile = "prompt.txt"
	OutputFile = "output.log"
	AnswerFile = "answer.json"
)

// CallDir holds one call's prompt, raw output and answer.
type CallDir string

// CallDir is the directory of the call with this key.
func (s Store) CallDir(id, key string) CallDir {
	return CallDir(filepath.Join(s.RunDir(id), "calls", key))
}

// File is the path of one of the call's files.
func (d CallDir) File(name string) string { return filepath.Join(string(d), name) }

// Receipt is a finished call: the one write that keeps it from being paid for again.
type Receipt struct {
	// Seat answered, and Question is a hash of what it was asked. The first release stored neither.
	Seat     config.Seat `json:"seat,omitempty"`
	Question string      `json:"question,omitempty"`
	// Usage is that of the try that gave the answer.
	Usage  protocol.Usage  `json:"usage"`
	Answer json.RawMessage `json:"answer"`
}

// Receipt returns nil for a call that has not finished, or whose answer is damaged.
func (d CallDir) Receipt() (*Receipt, error) {
	raw, err := os.ReadFile(d.File(AnswerFile))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return decodeReceipt(raw), nil
}

func decodeReceipt(raw []byte) *Receipt {
	var receipt Receipt
	if json.Unmarshal(raw, &receipt) != nil {
		return nil
	}
	return &receipt
}

// Finish records the call's answer.
func (d CallDir) Finish(receipt Receipt) error {
	encoded, err := json.Marshal(receipt)
	if err != nil {
		return err
	}
	if safefile.Write(d.File(AnswerFile), encoded) == nil {
		return nil
	}
	// On a full disk, the prompt and the log make room for what was paid for.
	_ = os.Truncate(d.File(PromptFile), 0)
	_ = os.Truncate(d.File(OutputFile), 0)
	return safefile.Write(d.File(AnswerFile), encoded)
}

// Forget makes the call unfinished again.
func (d CallDir) Forget() error { return os.RemoveAll(d.File(AnswerFile)) }

// Begin stores the prompt and opens the log, which the tries of one call share.
func (d CallDir) Begin(shared, own string) (*Log, error) {
	if err := os.MkdirAll(string(d), safefile.DirMode); err != nil {
		return nil, err
	}
	prompt, err := os.OpenFile(d.File(PromptFile), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, safefile.FileMode)
	if err != nil {
		return nil, err
	}
	_, sharedErr := prompt.WriteString(shared)
	_, ownErr := prompt.WriteString(own)
	if err := errors.Join(sharedErr, ownErr, prompt.Close()); err != nil {
		return nil, err
	}
	return d.openLog()
}

func (d CallDir) openLog() (*Log, error) {
	file, err := os.OpenFile(d.File(OutputFile), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, safefile.FileMode)
	return &Log{file: file, tail: proc.NewTail(logTailBytes)}, err
}

// A log keeps its beginning and its end.
const (
	logHeadBytes = 1 << 20
	logTailBytes = 64 << 10
)

// Log is a bounded file that never fails its writer: a full disk must not cost an answer.
type Log struct {
	mutex   sync.Mutex
	file    *os.File
	tail    *proc.Tail
	written int
}

func (l *Log) Write(p []byte) (int, error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	head := max(0, min(len(p), logHeadBytes-l.written))
	if head > 0 {
		_, _ = l.file.Write(p[:head])
	}
	_, _ = l.tail.Write(p[head:])
	l.written += len(p)
	return len(p), nil
}

// Close writes the end of the log.
func (l *Log) Close() {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	cut := l.written - logHeadBytes - logTailBytes
	if cut > 0 {
		_, _ = fmt.Fprintf(l.file, "\n[%d bytes cut]\n", cut)
	}
	_, _ = l.file.WriteString(l.tail.String())
	_ = l.file.Close()
}
