package proc_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"twofold/internal/proc"
)

func TestTailKeepsTheLastWholeCharacters(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		limit, writes := rapid.IntRange(0, 20).Draw(t, "limit"), rapid.SliceOf(rapid.String()).Draw(t, "writes")
		tail := proc.NewTail(limit)
		for _, write := range writes {
			_, _ = tail.Write([]byte(write))
		}
		all, got := strings.Join(writes, ""), tail.String()
		if !strings.HasSuffix(all, got) || !utf8.ValidString(got) || len(got) > limit || len(got) <= min(limit, len(all))-utf8.UTFMax {
			t.Fatalf("the last %d bytes of %q gave %q", limit, all, got)
		}
	})
}
