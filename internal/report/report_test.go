package report

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"
	"strings"
	"testing"
	"time"
	"unicode"
	"unicode/utf8"

	"twofold/internal/fault"
	"twofold/internal/issue"
	"twofold/internal/protocol"
	"twofold/internal/report/sample"
	"twofold/internal/result"
)

func output(t *testing.T, write func(io.Writer) error) string {
	t.Helper()
	var out strings.Builder
	if err := write(&out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func written(t *testing.T, format Format, run result.Result, details Details) string {
	t.Helper()
	return output(t, func(w io.Writer) error { return Write(w, format, run, details) })
}

func wantAll(t *testing.T, got string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(got, want) {
			t.Errorf("missing %q in:\n%.4000s", want, got)
		}
	}
}

func wantNone(t *testing.T, got string, unwanted ...string) {
	t.Helper()
	for _, bad := range unwanted {
		if strings.Contains(got, bad) {
			t.Errorf("found %q in:\n%.4000s", bad, got)
		}
	}
}

func manyQuestions(count int) result.Result {
	run := sample.Disputed()
	run.Issues = nil
	for n := range count {
		raised := sample.QuestionSaying(strings.Repeat("long words ", 50)).Issue
		raised.ID = fmt.Sprint(n + 1)
		run.Issues = append(run.Issues, raised)
	}
	return run
}

func TestParseFormat(t *testing.T) {
	for _, format := range Formats {
		if got, err := ParseFormat(strings.ToUpper(string(format))); got != format || err != nil {
			t.Errorf("%s: got %q, %v", format, got, err)
		}
	}
	_, err := ParseFormat("pdf")
	if err == nil || fault.From(err).Kind != fault.Usage {
		t.Fatalf("got %v, want a usage error", err)
	}
	wantAll(t, fault.From(err).Cure, mapped(Formats, func(f Format) string { return string(f) })...)
}

func TestFormatsForPeopleTellTheWholeStory(t *testing.T) {
	run := sample.Disputed()
	run.Error = fault.New(fault.Login, "codex is logged out", "log in again")
	twin := issue.Finding{Side: issue.Second, Finding: protocol.Finding{Title: "Unlocked counter"}, Reply: &protocol.Reply{Stance: protocol.Withdraw}}
	run.Issues[1].Findings = append(run.Issues[1].Findings, twin)
	run.Issues[0].Decision = &issue.Decision{Action: issue.Instruct, Instruction: "use a ticker"}
	for _, format := range []Format{Text, Markdown, HTML} {
		t.Run(string(format), func(t *testing.T) {
			wantAll(t, written(t, format, run, Details{Diff: sample.Diff, DiffCut: true}),
				run.ID, run.Reason, run.Worktree, run.Next, run.Notes[0], "codex is logged out", "log in again",
				"Allow 100 requests", "Added Limiter.", "go.sum", "docs/flow.png: binary", "Request 101 gets",
				"as it did before the change", "unused variable", "api/limit.go:41", "The counts are never reset",
				"The health route skips", "api/queue.go:18", "Guard seen with a mutex.", "gave no verdict",
				"Proved by a failing test", "TestAllowAtOnce", "concurrent map writes", "instructed: use a ticker",
				"Unlocked counter, by the second side, which withdrew it",
				"review security", "1m30s", "60k unpriced tokens", "return true", "The diff is cut short")
		})
	}
}

func TestJSONIsTheResultItself(t *testing.T) {
	run := sample.Saying(sample.Hostile)
	var back result.Result
	if err := json.Unmarshal([]byte(written(t, JSON, run, Details{})), &back); err != nil {
		t.Fatal(err)
	}
	if !reflect.DeepEqual(back, run) {
		t.Errorf("got %+v\nwant %+v", back, run)
	}
}

// writers gives every way to print a run.
func writers(run result.Result, question result.Question, diff string) map[string]func(io.Writer) error {
	all := map[string]func(io.Writer) error{
		"summary":   func(w io.Writer) error { return Summary(w, run) },
		"list":      func(w io.Writer) error { return List(w, []result.Result{run}, time.Time{}) },
		"questions": func(w io.Writer) error { return Questions(w, run.ID, run.Reviewers, []result.Question{question}) },
	}
	for _, format := range Formats {
		all[string(format)] = func(w io.Writer) error { return Write(w, format, run, Details{Diff: diff}) }
	}
	for name, content := range RoundFiles(Round{Number: 2, Issues: run.Issues}) {
		all[name] = func(w io.Writer) error { return writeString(w, content) }
	}
	return all
}

func FuzzNothingDrivesATerminalOrALog(f *testing.F) {
	for _, seed := range []string{sample.Hostile, "", "\xff\x9b", ":\r:error::x", "x\n\u00a0::error::x", "#\r#[error]", strings.Repeat("word ", 15) + "::error::x"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, words string) {
		for name, write := range writers(sample.Saying(words), sample.QuestionSaying(words), words) {
			got := output(t, write)
			acts := func(r rune) bool {
				return r != '\n' && r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r))
			}
			if strings.ContainsFunc(got, acts) || !utf8.ValidString(got) {
				t.Errorf("%s holds a control character: %q", name, got)
			}
			for line := range strings.Lines(got) {
				if strings.HasPrefix(strings.TrimSpace(line), "::") || strings.Contains(line, "##[") || strings.Contains(line, "##vso[") {
					t.Errorf("%s holds a workflow command: %q", name, line)
				}
			}
		}
	})
}

func TestAFailedWriteIsReported(t *testing.T) {
	reader, closed := io.Pipe()
	reader.Close()
	for name, write := range writers(result.Result{}, result.Question{}, "") {
		if err := write(closed); !errors.Is(err, io.ErrClosedPipe) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestQuestionsOfferOnlyWhatCanBeTaken(t *testing.T) {
	got := output(t, func(w io.Writer) error {
		return Questions(w, "r1", []string{"claude:opus", "codex"}, sample.Questions())
	})
	wantAll(t, got, "2 open questions", "> 41 │     l.seen[key]++", "first (claude:opus) maintains it (high)", "second (codex) refutes it",
		"api/queue.go:18", "TestAllowAtOnce", "twofold decide r1 2 --take first\n", "twofold decide r1 2 --take second\n",
		"twofold decide r1 3 --take first\n", "twofold decide r1 3 --dismiss\n", "twofold decide r1 3 --instruct TEXT\n")
	wantNone(t, got, "3 --take second")
	wantAll(t, output(t, func(w io.Writer) error { return Questions(w, "r1", nil, nil) }), "no open questions")
}

func TestList(t *testing.T) {
	unmerged := sample.Clean()
	unmerged.ID, unmerged.Merged, unmerged.Usage, unmerged.Started = "b", false, protocol.Usage{}, sample.Start.Add(-72*time.Hour)
	got := output(t, func(w io.Writer) error {
		return List(w, []result.Result{sample.Disputed(), unmerged}, sample.Start.Add(5*time.Minute))
	})
	want := `RUN              KIND  OUTCOME          AGE  COST    TITLE
rate-limit-4f2a  task  needs-decision   5m   $1.20+  Add a rate limit to the API
b                task  clean, unmerged  3d   -       Add a rate limit to the API

Needs you (1)
  ! rate-limit-4f2a: Add a rate limit to the API
`
	if !strings.HasPrefix(got, want) || !strings.Contains(got, "Next: twofold decide") {
		t.Errorf("got:\n%s", got)
	}
	wantAll(t, output(t, func(w io.Writer) error { return List(w, nil, sample.Start) }), "No runs yet")
}
