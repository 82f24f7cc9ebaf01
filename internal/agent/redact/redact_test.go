package redact_test

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"twofold/internal/agent/redact"
)

func TestWhatCountsAsASecret(t *testing.T) {
	for _, c := range []struct{ variable, text, want string }{
		{"ANTHROPIC_API_KEY=dummy-value", "a dummy-value b", "a [redacted] b"},
		{"pgpassword=dummy-value", "dummy-value", "[redacted]"},
		{`GH_TOKEN=dummy"value<`, `"dummy\"value<"`, `"[redacted]"`},
		{"DATABASE_URL=postgres://me:dummy-value@db/app", "me:dummy-value@db", "me:[redacted]@db"},
		{"ANTHROPIC_CUSTOM_HEADERS=Authorization: Bearer dummy-value", "got dummy-value", "got [redacted]"},
		{"SIGNING_KEY=first-line\nsecond-line", "second-line", "[redacted]"},
		{"USE_TOKEN=true", "true", "true"},
		{"GIT_AUTHOR_NAME=Ada Lovelace", "Ada Lovelace", "Ada Lovelace"},
		{"SSH_AUTH_SOCK=/run/agent", "/run/agent", "/run/agent"},
	} {
		if got := redact.New([]string{c.variable}).String(c.text); got != c.want {
			t.Errorf("%s: got %q", c.variable, got)
		}
	}
}

func TestWriterDoesNotDependOnWhereWritesAreCut(t *testing.T) {
	secrets := redact.New([]string{"A_KEY=abababab", "B_KEY=ababababcc"})
	rapid.Check(t, func(t *rapid.T) {
		writes := rapid.SliceOf(rapid.SampledFrom([]string{"a", "b", "ab", "abab", "c", "\n"})).Draw(t, "writes")
		var got strings.Builder
		writer := secrets.Writer(&got)
		for _, write := range writes {
			_, _ = writer.Write([]byte(write))
		}
		if err, want := writer.Flush(), secrets.String(strings.Join(writes, "")); err != nil || got.String() != want {
			t.Fatalf("got %q, want %q", got.String(), want)
		}
	})
}
