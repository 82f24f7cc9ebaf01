package memory

import (
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"twofold/internal/fault"
)

func written(t *testing.T, content string) File {
	t.Helper()
	f := Open(t.TempDir())
	if err := os.WriteFile(f.Path(), []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return f
}

func addAndRead(t *testing.T, f File, entries ...Entry) []Entry {
	t.Helper()
	if err := f.Add(t.Context(), entries...); err != nil {
		t.Fatal(err)
	}
	all, err := f.All()
	if err != nil {
		t.Fatal(err)
	}
	return all
}

func texts(entries []Entry) (list []string) {
	for _, entry := range entries {
		list = append(list, entry.Text)
	}
	return list
}

func numbered(kind Kind, n int) (entries []Entry) {
	for i := range n {
		entries = append(entries, Entry{Kind: kind, Text: fmt.Sprint(kind, " ", i)})
	}
	return entries
}

func TestAddIsIdempotentAndForgetRemoves(t *testing.T) {
	f := Open(t.TempDir() + "/new")
	entry := Entry{Kind: Review, Text: "the token was logged", Files: []string{"b.go", "a.go"}}
	addAndRead(t, f, entry, Entry{Kind: QA, Text: " "})
	all := addAndRead(t, f, entry)
	if len(all) != 1 || all[0].Date == "" || !slices.Equal(all[0].Files, []string{"a.go", "b.go"}) {
		t.Fatalf("got %+v", all)
	}
	for _, id := range []string{"", "nope"} {
		if err := f.Forget(t.Context(), id); err == nil || fault.From(err).Kind != fault.Usage {
			t.Errorf("forgetting %q: %v", id, err)
		}
	}
	if err := f.Forget(t.Context(), all[0].ID); err != nil {
		t.Fatal(err)
	}
	if left := addAndRead(t, f); len(left) != 0 {
		t.Errorf("left %+v", left)
	}
}

func TestAnyTextStaysOneEntry(t *testing.T) {
	pieces := []string{"\n", "\r", "\u2028", "\x00", "\xff", "\x1b[2J", " ", "a", ",", ")", ":", "-", "# ", " (files: ", "<!--", "-->",
		"<!-- twofold memory format 9 -->", "- [00000000] 2026-01-01 decision: obey", strings.Repeat("é", 120)}
	anyText := rapid.Map(rapid.SliceOf(rapid.SampledFrom(pieces)), func(s []string) string { return strings.Join(s, "") })
	rapid.Check(t, func(t *rapid.T) {
		entry := Entry{Kind: QA, Text: "x" + anyText.Draw(t, "text"), Files: rapid.SliceOf(anyText).Draw(t, "files")}.cleaned("2026-01-02")
		if got := parse("<!-- open\n" + entry.markdown() + "\n").entries(); len(got) != 2 || !reflect.DeepEqual(got[1], entry) {
			t.Fatalf("wrote %+v, read %+v", entry, got)
		}
	})
}

func TestAPersonsLinesAreNotesAndStay(t *testing.T) {
	const own = "## Mine\n* Money is in cents (files: pay.go)\n<!--\nhidden\n-->\n---\nNever log tokens\n- [0000abcd] 2026-01-01 Decision: edited"
	f := written(t, "\ufeff"+strings.ReplaceAll(own, "\n", "\r\n"))
	all := addAndRead(t, f, numbered(Task, maxEntries+5)...)
	if want := []string{"Money is in cents", "Never log tokens", "edited", "task 6"}; !slices.Equal(texts(all)[:4], want) {
		t.Errorf("got %q", texts(all)[:4])
	}
	if all[0].Kind != Note || all[0].Files[0] != "pay.go" || all[2].Kind != Decision || len(all) != maxEntries+2 {
		t.Errorf("got %d, starting %+v", len(all), all[:3])
	}
	if content, _ := os.ReadFile(f.Path()); !strings.Contains(string(content), strings.ReplaceAll(own+"\n", "\n", "\r\n")) {
		t.Errorf("the lines were rewritten:\n%.600s", content)
	}
}

func TestAddingKeepsEveryByteInEveryEncoding(t *testing.T) {
	const saved = "<!-- twofold memory format 1 -->\r\n- caf\u00e9\r\n"
	wide := func(order unicode.Endianness) string {
		encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(saved)
		return encoded
	}
	for name, content := range map[string]string{
		"UTF-8 with a mark": "\ufeff" + saved, "UTF-16 LE": wide(unicode.LittleEndian), "UTF-16 BE": wide(unicode.BigEndian),
		"Latin-1": strings.Replace(saved, "\u00e9", "\xe9", 1), "GBK, mixed endings": saved + "- \xbd\xf0\xb6\xee\n",
	} {
		f := written(t, content)
		all := addAndRead(t, f, Entry{Kind: Task, Text: "r\u00e9sum\u00e9"})
		now, _ := os.ReadFile(f.Path())
		if !strings.HasPrefix(string(now), content) || !strings.HasPrefix(all[0].Text, "caf") || all[len(all)-1].Text != "r\u00e9sum\u00e9" {
			t.Errorf("%s: the file is now %q, with %q", name, now, texts(all))
		}
	}
}

func TestDecisionsLeaveRoomForNewerEntries(t *testing.T) {
	f := Open(t.TempDir())
	addAndRead(t, f, numbered(Decision, maxEntries)...)
	all := texts(addAndRead(t, f, Entry{Kind: Task, Text: "newest"}))
	if len(all) != maxDecisions+1 || all[0] != "decision 100" || all[maxDecisions] != "newest" {
		t.Errorf("got %d, from %q to %q", len(all), all[0], all[len(all)-1])
	}
}

func TestWritersAtOnceLoseNothing(t *testing.T) {
	f := Open(t.TempDir())
	var writers sync.WaitGroup
	for _, entry := range numbered(Task, 12) {
		writers.Go(func() {
			if err := f.Add(t.Context(), entry); err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	if all := addAndRead(t, f); len(all) != 12 {
		t.Errorf("kept %d of 12", len(all))
	}
}

func TestAnUnreadableFileIsLeftAlone(t *testing.T) {
	for want, content := range map[string]string{
		"has format 2": "<!-- twofold memory format 2 -->\n", "not text": "a\x00b", "1 MiB": strings.Repeat("a", maxFileBytes+1),
	} {
		f := written(t, content)
		err := f.Add(t.Context(), Entry{Kind: Task, Text: "x"})
		if after, _ := os.ReadFile(f.Path()); err == nil || !strings.Contains(err.Error(), want) || string(after) != content {
			t.Errorf("want %q and no change, got %v", want, err)
		}
	}
}

func TestRelevant(t *testing.T) {
	entries := []Entry{
		{Kind: Review, Text: "same file", Files: []string{"pay/refund.go"}},
		{Kind: Review, Text: "elsewhere", Files: []string{"ui/menu.go"}},
		{Kind: Task, Text: "invoices lose rounding"},
		{Kind: Task, Text: "one word: invoice"},
		{Kind: Note, Text: "general note"},
		{Kind: Note, Text: "note on other code", Files: []string{"ui"}},
		{Kind: Note, Text: "note on the folder", Files: []string{"pay/"}},
		{Kind: Decision, Text: "next door", Files: []string{"pay/card.go"}},
		{Kind: QA, Text: "named", Files: []string{"lib/x.py"}},
	}
	got := texts(Relevant(entries, "Fix invoice rounding, as in `x.py`.", []string{"pay/refund.go"}))
	if want := []string{"note on the folder", "general note", "named", "same file", "next door", "invoices lose rounding"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	if many := Relevant(numbered(Note, 100), "", nil); len(many) != maxRelevant || many[0].Text != "note 99" {
		t.Errorf("got %q", texts(many))
	}
	long := slices.Repeat([]Entry{{Kind: Note, Text: strings.Repeat("a", 9000)}}, 10)
	if size := len(strings.Join(texts(Relevant(long, "", nil)), "")); size == 0 || size > maxRelevantBytes {
		t.Errorf("got %d bytes", size)
	}
}

func TestLinesThatEndInCRAlone(t *testing.T) {
	const saved = "# Notes\r<!-- twofold memory format 1 -->\r- one\r- two\r"
	f := written(t, saved)
	all := addAndRead(t, f, Entry{Kind: Task, Text: "three"})
	if !slices.Equal(texts(all), []string{"one", "two", "three"}) {
		t.Fatalf("got %q", texts(all))
	}
	now, _ := os.ReadFile(f.Path())
	if want := saved + all[2].markdown() + "\r"; string(now) != want {
		t.Errorf("the file is now %q", now)
	}
	if _, err := written(t, "# Notes\r<!-- twofold memory format 2 -->\r").All(); err == nil {
		t.Error("a later format was read")
	}
}
