// Package text turns bytes from people, repositories and models into strings that are safe to handle.
package text

import (
	"fmt"
	"io"
	"os"
	"strings"
	"unicode"
	"unicode/utf8"

	xunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode reads a file as people save it: it honours a byte order mark and ends every line with LF.
func Decode(raw []byte) string { return WithLF(DecodeKeepingEndings(raw)) }

// WithLF turns CRLF, and a CR on its own, into LF.
func WithLF(s string) string {
	return strings.ReplaceAll(strings.ReplaceAll(s, "\r\n", "\n"), "\r", "\n")
}

// DecodeKeepingEndings is Decode for where the line endings matter.
func DecodeKeepingEndings(raw []byte) string {
	// The decoders replace what they cannot read, so there is no error to handle.
	decoded, _, _ := transform.Bytes(xunicode.BOMOverride(xunicode.UTF8.NewDecoder()), raw)
	return string(decoded)
}

// TooLargeError says that an input passed its stated limit.
type TooLargeError struct{ Limit int }

func (e *TooLargeError) Error() string { return "it is larger than the limit of " + Size(e.Limit) }

// Read decodes r, and refuses more than limit bytes with a *TooLargeError.
func Read(r io.Reader, limit int) (string, error) {
	raw, err := readAtMost(r, limit)
	return Decode(raw), err
}

// ReadFile is Read on a file.
func ReadFile(path string, limit int) (string, error) {
	raw, err := ReadBytes(path, limit)
	return Decode(raw), err
}

// ReadBytes is ReadFile without the decoding, for a file that is to be written back.
func ReadBytes(path string, limit int) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return readAtMost(file, limit)
}

func readAtMost(r io.Reader, limit int) ([]byte, error) {
	raw, err := io.ReadAll(io.LimitReader(r, int64(limit)+1))
	if err != nil {
		return nil, err
	}
	if len(raw) > limit {
		return nil, &TooLargeError{Limit: limit}
	}
	return raw, nil
}

// Printable replaces whatever could drive a terminal or reorder its text. Tabs stay, and every line ends with LF.
func Printable(s string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n' || r == '\t':
			return r
		case unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r):
			return utf8.RuneError
		}
		return r
	}, WithLF(s))
}

// Line makes s one printable line of at most limit bytes, plus an ellipsis if it was cut.
func Line(s string, limit int) string {
	return Head(Printable(strings.Join(strings.Fields(s), " ")), limit)
}

// Head keeps the first limit bytes of s, whole characters only, and marks a cut.
func Head(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	for limit > 0 && !utf8.RuneStart(s[limit]) {
		limit--
	}
	return s[:limit] + "…"
}

// Words splits a name into lower-case words, at anything but a letter and at camelCase humps.
func Words(name string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, r := range name {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		previous = r
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) })
}

// Count gives "1 file" or "2 files".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// List joins the first few names and counts the rest.
func List(names []string) string {
	const shown = 10
	if len(names) <= shown {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:shown], ", "), len(names)-shown)
}

// Size gives a byte count in the largest whole binary unit.
func Size(bytes int) string {
	switch {
	case bytes >= 1<<20:
		return fmt.Sprintf("%d MiB", bytes>>20)
	case bytes >= 1<<10:
		return fmt.Sprintf("%d KiB", bytes>>10)
	}
	return Count(bytes, "byte")
}

// ShellWord quotes s, where it must, for a command that a person is told to type.
func ShellWord(s string) string {
	plain := func(r rune) bool {
		return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("/._-+:@", r)
	}
	if s != "" && !strings.ContainsFunc(s, func(r rune) bool { return !plain(r) }) {
		return s
	}
	return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'"
}
