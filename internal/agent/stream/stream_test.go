package stream

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"twofold/internal/agent"
	"twofold/internal/agent/redact"
	"twofold/internal/proc"
)

func FuzzLines(f *testing.F) {
	f.Add([]byte("one\n\na line over the limit\nlast"), uint8(3), uint8(8))
	f.Fuzz(func(t *testing.T, input []byte, chunk, limit uint8) {
		type line struct {
			text  string
			whole bool
		}
		var got, want []line
		l := &lines{limit: int(limit) + 1, handle: func(text []byte, whole bool) { got = append(got, line{string(text), whole}) }}
		for piece := range slices.Chunk(input, int(chunk)+1) {
			_, _ = l.Write(piece)
		}
		l.flush()
		for text := range bytes.SplitSeq(input, []byte("\n")) {
			if len(text) > 0 {
				want = append(want, line{string(text[:min(len(text), l.limit)]), len(text) <= l.limit})
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	})
}

// recorder takes "end" for the final event.
type recorder struct{ lengths []int }

func (r *recorder) Skip() { r.lengths = append(r.lengths, -1) }

func (r *recorder) Read(line []byte) Effect {
	r.lengths = append(r.lengths, len(line))
	return Effect{Final: string(line) == "end", Noise: string(line) == "noise"}
}

func follow(t *testing.T, script string, env ...string) (lengths []int, log string, ending Ending) {
	t.Helper()
	reader, kept := &recorder{}, proc.NewTail(1<<20)
	ending, err := Run(t.Context(), proc.Spec{Argv: []string{"sh", "-c", script}}, agent.Request{Log: kept}, redact.New(env), reader)
	if err != nil {
		t.Fatal(err)
	}
	return reader.lengths, kept.String(), ending
}

func TestLogsAreCutAndAnswersAreNot(t *testing.T) {
	lengths, log, _ := follow(t, `for n in 100000000 5000000; do head -c $n /dev/zero; echo; done; printf 'noise\nend\nend\n'`)
	if want := []int{-1, 5_000_000, len("noise"), len("end")}; !slices.Equal(lengths, want) {
		t.Errorf("read lines of %v bytes, want %v", lengths, want)
	}
	if len(log) > 3*loggedLineBytes || !strings.HasSuffix(log, " [cut]\nend\nend\n") {
		t.Errorf("the log has %d bytes and ends %q", len(log), log[len(log)-20:])
	}
}

func TestNoPartOfAKeyIsLogged(t *testing.T) {
	const key = "sk-0123456789abcdef"
	_, log, ending := follow(t, `head -c 65526 /dev/zero; echo `+key+`; echo "refused: `+key+`" >&2; exit 3`, "API_KEY="+key)
	if strings.Contains(log, key[:6]) || ending.Stderr != "refused: [redacted]\n" || ending.Code != 3 {
		t.Errorf("got %+v and the log %q", ending, strings.ReplaceAll(log, "\x00", ""))
	}
}

func TestBlankKeysSparesWords(t *testing.T) {
	env := []string{"API_KEY=sk-0123456789abcdefghij", "DB_PASSWORD=postgres", "DB_URL=postgres://app:postgres@localhost/app"}
	if got := string(BlankKeys([]byte("postgres/db.go holds sk-0123456789abcdefghij"), env)); got != "postgres/db.go holds [redacted]" {
		t.Errorf("got %q", got)
	}
}

func TestEnvList(t *testing.T) {
	got := Env{"PATH": ".:/bin::node_modules/.bin:/usr/bin", agent.NestedVariable: "0"}.List()
	if want := []string{"PATH=/bin:/usr/bin", agent.NestedVariable + "=1"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestOneCommandThatRanClearsTheSandbox(t *testing.T) {
	var commands Commands
	if commands.Saw(true, "bwrap: no namespaces\n"); commands.Refusal() != "bwrap: no namespaces" {
		t.Errorf("got %q", commands.Refusal())
	}
	if commands.Saw(true, "FAIL\nbwrap: printed by a test"); commands.Refusal() != "" {
		t.Errorf("got %q", commands.Refusal())
	}
}

func TestIdentify(t *testing.T) {
	for script, want := range map[string]string{"echo tool 1.10.0": "1.10.0", "echo 1.2.0": "1.2.0 (tested with 1.9.0;", "echo broken >&2; exit 1": "unknown"} {
		checks, ok := CLI{Name: "tool", Command: []string{"sh", "-c", script}, Tested: "1.9.0"}.Identify(t.Context(), Env{})
		if got, _, _ := strings.Cut(checks[1].Detail, " if "); got != want || ok != (want != "unknown") {
			t.Errorf("%s: got %+v, %t", script, checks[1], ok)
		}
	}
}

// canceller cancels the call at the first line that it reads.
type canceller struct {
	recorder
	cancel func()
}

func (c *canceller) Read(line []byte) Effect {
	c.cancel()
	return c.recorder.Read(line)
}

func TestOnlyAnAnswerFromBeforeTheSignalOutlivesACancellation(t *testing.T) {
	for script, want := range map[string]error{
		"echo end; sleep 60": nil,
		"trap 'echo end; exit' TERM; echo begun; sleep 60 & wait": context.Canceled,
	} {
		ctx, cancel := context.WithCancel(t.Context())
		reader := &canceller{cancel: cancel}
		_, err := Run(ctx, proc.Spec{Argv: []string{"sh", "-c", script}}, agent.Request{}, redact.New(nil), reader)
		if !slices.Contains(reader.lengths, len("end")) {
			t.Errorf("%s gave no answer", script)
		}
		if got := (Failures{}).Conclude(ctx, nil, err); !errors.Is(got, want) {
			t.Errorf("%s: got %v, want %v", script, got, want)
		}
	}
}

func TestLastWordsHaveNoColours(t *testing.T) {
	if got := LastWords(1, "\x1b[33mWarning: old\x1b[0m\n\x1b[31mError in settings\x1b[0m\n"); got != "Error in settings" {
		t.Errorf("got %q", got)
	}
}
