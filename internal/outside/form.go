package outside

import (
	"bytes"
	"slices"

	"golang.org/x/text/encoding/unicode"

	"twofold/internal/text"
)

// The byte order marks.
var (
	markUTF8    = []byte("\xef\xbb\xbf")
	markUTF16LE = []byte("\xff\xfe")
	markUTF16BE = []byte("\xfe\xff")
)

const (
	lf   = "\n"
	crlf = "\r\n"
	cr   = "\r"
)

// Plain is a text without a byte order mark, UTF-16 or CR line ends. A snapshot holds this form,
// which no attribute of the repository converts and no agent's editor damages. Other bytes stay as they are.
func Plain(raw []byte) []byte {
	content := decoded(raw)
	return bytes.ReplaceAll(content, []byte(foreignEnding(content)), []byte(lf))
}

func decoded(raw []byte) []byte {
	if bytes.HasPrefix(raw, markUTF16LE) || bytes.HasPrefix(raw, markUTF16BE) {
		return []byte(text.DecodeKeepingEndings(raw))
	}
	return bytes.TrimPrefix(raw, markUTF8)
}

// foreignEnding takes CR alone for a line end only in a text that has no other.
func foreignEnding(content []byte) string {
	if bytes.Contains(content, []byte(cr)) && !bytes.Contains(content, []byte(lf)) {
		return cr
	}
	return crlf
}

// inFormOf undoes Plain, after the model of the text's earlier bytes.
func inFormOf(model, plain []byte) []byte {
	content := withEndingsOf(decoded(model), plain)
	order := unicode.LittleEndian
	switch {
	case bytes.HasPrefix(model, markUTF8):
		return slices.Concat(markUTF8, content)
	case bytes.HasPrefix(model, markUTF16BE):
		order = unicode.BigEndian
	case !bytes.HasPrefix(model, markUTF16LE):
		return content
	}
	wide, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().Bytes(content) // It replaces what it cannot encode.
	return wide
}

// withEndingsOf gives each line the ending that it has in the model, and a new line the commonest.
func withEndingsOf(model, plain []byte) (content []byte) {
	if foreignEnding(model) == cr {
		return bytes.ReplaceAll(plain, []byte(lf), []byte(cr))
	}
	usual := lf
	if 2*bytes.Count(model, []byte(crlf)) > bytes.Count(model, []byte(lf)) {
		usual = crlf
	}
	endings := map[string][]string{}
	for line := range bytes.Lines(model) {
		if words, ending := splitEnding(line); ending != "" {
			endings[words] = append(endings[words], ending)
		}
	}
	for line := range bytes.Lines(plain) {
		words, ending := splitEnding(line)
		switch known := endings[words]; {
		case ending == "":
		case len(known) > 0:
			ending = known[0]
			endings[words] = known[1:]
		default:
			ending = usual
		}
		content = append(content, words+ending...)
	}
	return content
}

func splitEnding(line []byte) (words, ending string) {
	for _, ending := range []string{crlf, lf} {
		if before, found := bytes.CutSuffix(line, []byte(ending)); found {
			return string(before), ending
		}
	}
	return string(line), ""
}
