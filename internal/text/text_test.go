package text_test

import (
	"errors"
	"strings"
	"testing"

	"twofold/internal/text"
)

func TestConversions(t *testing.T) {
	for name, c := range map[string]struct{ got, want string }{
		"BOM and CRLF":    {text.Decode([]byte("\xef\xbb\xbfa\r\nb")), "a\nb"},
		"UTF-16":          {text.Decode([]byte("\xff\xfea\x00\r\x00\n\x00")), "a\n"},
		"CR alone":        {text.Decode([]byte("a\r\rb\r\nc\n")), "a\n\nb\nc\n"},
		"CR in output":    {text.Printable("a\rb\r\nc"), "a\nb\nc"},
		"not UTF-8":       {text.Decode([]byte("caf\xe9")), "caf\ufffd"},
		"escape sequence": {text.Printable("\x1b[2J\ta\r\n\u202e\u009b"), "\ufffd[2J\ta\n\ufffd\ufffd"},
		"one line":        {text.Line(" a\n\n b  c ", 3), "a b…"},
		"whole runes":     {text.Head("a€", 3), "a…"},
		"exact fit":       {text.Head("a€", 4), "a€"},
		"words":           {strings.Join(text.Words("myPlan_v2-FINAL.md"), " "), "my plan v final md"},
		"one":             {text.Count(1, "file"), "1 file"},
		"none":            {text.Count(0, "file"), "0 files"},
		"long list":       {text.List(strings.Split("abcdefghijkl", "")), "a, b, c, d, e, f, g, h, i, j and 2 more"},
		"size":            {text.Size(16 << 20), "16 MiB"},
		"plain word":      {text.ShellWord("a/b.go"), "a/b.go"},
		"quoted word":     {text.ShellWord("it's $x"), `'it'\''s $x'`},
		"empty word":      {text.ShellWord(""), "''"},
	} {
		if c.got != c.want {
			t.Errorf("%s: got %q, want %q", name, c.got, c.want)
		}
	}
}

func TestReadRefusesRatherThanCuts(t *testing.T) {
	if got, err := text.Read(strings.NewReader("1234"), 4); got != "1234" || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
	if _, err := text.Read(strings.NewReader("12345"), 4); !errors.As(err, new(*text.TooLargeError)) {
		t.Errorf("got %v", err)
	}
}
