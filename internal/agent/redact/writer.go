package redact

import (
	"bytes"
	"io"
)

// Writer blanks the secrets in a stream, wherever its writes are cut.
type Writer struct {
	redactor *Redactor
	to       io.Writer
	// held may be the beginning of a secret.
	held []byte
}

// Writer returns a writer for one stream. Flush it at the end.
func (r *Redactor) Writer(to io.Writer) *Writer { return &Writer{redactor: r, to: to} }

func (w *Writer) Write(p []byte) (int, error) {
	w.held = append(w.held, p...)
	ready := w.redactor.settled(w.held)
	_, err := w.to.Write(w.redactor.Bytes(w.held[:ready]))
	w.held = append(w.held[:0], w.held[ready:]...)
	return len(p), err
}

// Flush writes what was held back.
func (w *Writer) Flush() error {
	_, err := w.to.Write(w.redactor.Bytes(w.held))
	w.held = nil
	return err
}

// settled is how much of b can be cut off without cutting a secret, whatever follows b.
func (r *Redactor) settled(b []byte) int {
	cut := len(b)
	for before := -1; cut != before; {
		before = cut
		for _, secret := range r.secrets {
			for start := max(0, cut-len(secret)+1); start < cut; start++ {
				if bytes.HasPrefix(secret, b[start:min(len(b), start+len(secret))]) {
					cut = start
				}
			}
		}
	}
	return cut
}
