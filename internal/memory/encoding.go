package memory

import (
	"bytes"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

// form is how a person's editor saved the file. It is written back the same way.
type form struct {
	byteOrderMark string
	// encoding leaves bytes alone unless the file is UTF-16, so that notes in a legacy encoding survive.
	encoding encoding.Encoding
	newline  string
}

var markedEncodings = map[string]encoding.Encoding{
	"\xef\xbb\xbf": encoding.Nop,
	"\xff\xfe":     unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM),
	"\xfe\xff":     unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
}

// decode returns the file's text with its own line endings.
func decode(raw []byte) (content string, saved form) {
	saved = form{encoding: encoding.Nop, newline: "\n"}
	for mark, marked := range markedEncodings {
		if bytes.HasPrefix(raw, []byte(mark)) {
			saved.byteOrderMark = mark
			saved.encoding = marked
		}
	}
	// The decoders replace what they cannot read, so there is no error to handle.
	decoded, _ := saved.encoding.NewDecoder().Bytes(raw[len(saved.byteOrderMark):])
	switch {
	case bytes.Contains(decoded, []byte("\r\n")):
		saved.newline = "\r\n"
	case bytes.Count(decoded, []byte("\r")) > bytes.Count(decoded, []byte("\n")):
		saved.newline = "\r"
	}
	return string(decoded), saved
}

// encode ends Twofold's new lines as the others end.
func (f form) encode(doc document) ([]byte, error) {
	var content bytes.Buffer
	for _, l := range doc {
		content.WriteString(l.raw)
		if !strings.ContainsAny(l.raw, "\r\n") {
			content.WriteString(f.newline)
		}
	}
	encoded, err := f.encoding.NewEncoder().Bytes(content.Bytes())
	return append([]byte(f.byteOrderMark), encoded...), err
}
