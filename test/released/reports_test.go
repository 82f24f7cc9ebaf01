package released

import (
	"encoding/json"
	"fmt"
	"path"
	"strings"
	"testing"

	"twofold/internal/issue"
)

// checkReports checks that every command that only reads tells what the released binary told.
func (s storedRun) checkReports(t *testing.T) {
	s.checkListAndShow(t)
	s.checkSARIF(t)
	s.checkLogs(t)
	s.checkDiff(t)
	s.checkMemory(t)
}

func (s storedRun) checkListAndShow(t *testing.T) {
	told := decode[map[string]any](t, s.told["show"])
	// Advice may be reworded.
	delete(told, "reason")
	delete(told, "next")
	checkSameJSON(t, "show", told, decode[any](t, s.stdout(t, "show", "--format", "json")))
	checkSameJSON(t, "list", map[string]any{"runs": []any{told}}, decode[any](t, s.stdout(t, "list", "--json")))
	checkHolds(t, "list", s.stdout(t, "list"), s.result.ID, string(s.result.Outcome))

	story := []string{string(s.result.Outcome), fmt.Sprintf("$%.2f", s.result.Usage.USD)}
	for _, one := range s.result.Issues {
		story = append(story, one.Title)
	}
	for _, format := range []string{"text", "markdown", "html"} {
		// Markdown escapes some of these characters.
		page := strings.ReplaceAll(s.stdout(t, "show", "--format", format), `\`, "")
		checkHolds(t, "show as "+format, page, story...)
	}
}

func (s storedRun) checkDiff(t *testing.T) {
	released := decode[struct{ Diff string }](t, s.told["diff"]).Diff
	today := s.stdout(t, "diff")
	if today != released {
		t.Errorf("diff gives\n%s\nand gave\n%s", today, released)
	}
}

func (s storedRun) checkMemory(t *testing.T) {
	checkSameJSON(t, "memory", decode[any](t, s.told["memory"]), decode[any](t, s.stdout(t, "memory", "--json")))
	text := s.stdout(t, "memory")
	for _, entry := range decode[struct{ Entries []struct{ Text string } }](t, s.told["memory"]).Entries {
		checkHolds(t, "memory", text, entry.Text)
	}
}

func (s storedRun) checkSARIF(t *testing.T) {
	var standing []string
	for _, one := range s.result.Issues {
		if one.State != issue.Fixed && one.State != issue.Dismissed && one.State != issue.Withdrawn {
			standing = append(standing, one.Title)
		}
	}
	sarif := s.stdout(t, "show", "--format", "sarif")
	runs := decode[struct{ Runs []struct{ Results []any } }](t, sarif).Runs
	if len(runs) != 1 || len(runs[0].Results) != len(standing) {
		t.Errorf("want one run with the results %q in\n%s", standing, sarif)
	}
	checkHolds(t, "show as sarif", sarif, standing...)
}

// checkLogs compares each call's prompt, output and answer with the files that the released binary wrote.
func (s storedRun) checkLogs(t *testing.T) {
	text := s.stdout(t, "logs")
	var calls []any
	for _, call := range s.result.Calls {
		checkHolds(t, "logs", text, call.Key)
		logged := map[string]any{"key": call.Key, "prompt": s.callFile(call.Key, "prompt.txt"), "output": s.callFile(call.Key, "output.log"), "answer": ""}
		if receipt := s.callFile(call.Key, "answer.json"); receipt != "" {
			logged["answer"] = string(decode[struct{ Answer json.RawMessage }](t, receipt).Answer)
		}
		calls = append(calls, logged)
	}
	checkSameJSON(t, "logs", map[string]any{"calls": calls}, decode[any](t, s.stdout(t, "logs", "--prompts", "--json")))
}

// callFile is empty for a file that the call lacks.
func (s storedRun) callFile(key, name string) string {
	return s.files[path.Join("repo/.git/twofold/runs", s.result.ID, "calls", key, name)]
}

// stdout runs a command of today's binary.
func (s storedRun) stdout(t *testing.T, args ...string) string {
	t.Helper()
	return output(t, s.World, "twofold", args...)
}
