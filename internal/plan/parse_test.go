package plan

import (
	"errors"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"twofold/internal/protocol"
)

func TestAPlanReadsBackAsItWasWritten(t *testing.T) {
	lines := []string{"Write it.", "## Notes", "### x", "- Creates: y", `\## Notes`, `\`, "<!-- x", "-->", "# Title", "```", "", "  - depends on: a", "导出"}
	names := []string{"a.go", "my file, old.go", "nothing", "tick`.go", `quote".go`, "目录/b"}
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		description := "Begin"
		for range random.IntN(6) {
			description += "\n" + lines[random.IntN(len(lines))]
		}
		subtasks, err := Check([]protocol.Subtask{
			{ID: "none", Description: description, FilesToCreate: []string{names[random.IntN(len(names))], "z"}},
			{ID: "a, b", Description: description, DependsOn: []string{"none"}},
		})
		if err != nil {
			t.Fatal(err)
		}
		written := Plan{Subtasks: subtasks, Assumptions: []string{"## Euros", "<!-- Net"}, Questions: []string{"- Why?"}}
		read, err := Parse(written.ForApproval("run", 7))
		if err != nil || !reflect.DeepEqual(read, written) {
			t.Fatalf("got %+v, %v from:\n%s", read, err, written.Body())
		}
	}
}

func TestParseTakesAPersonsEdits(t *testing.T) {
	read, err := Parse("## questions\n* Which currency?\n  Euros.\n### a\n- modifies: x.go, y.go\nDo a.\n### b\nDo b.\n- Depends On: a\n- Creates: none\nAnd log it.\n")
	want := Plan{Questions: []string{"Which currency? Euros."}, Subtasks: []protocol.Subtask{
		{ID: "a", Description: "Do a.", FilesToCreate: []string{}, FilesToModify: []string{"x.go", "y.go"}, DependsOn: []string{}},
		{ID: "b", Description: "Do b.\nAnd log it.", FilesToCreate: []string{}, FilesToModify: []string{}, DependsOn: []string{"a"}},
	}}
	if err != nil || !reflect.DeepEqual(read, want) {
		t.Errorf("got %+v, %v", read, err)
	}
}

func TestAFaultHasItsLine(t *testing.T) {
	for content, want := range map[string]string{
		"### a\nA\n- Depends on: b\n### b\nB\n- Depends on: a\n": "line 3: the dependencies form a cycle",
		"### a\nA\n\n- Depends on: z\n":                          `line 4: "a" depends on "z"`,
		"### a\nA\n### a\nB\n":                                   "line 3: the id",
		"### a\nA\n### b\n":                                      "line 3: this subtask has no description",
		"###\nA\n":                                               "line 1: this subtask has no id",
		"### a\nA\n- Creates: ../x\n":                            "line 1: this subtask names",
		"### a\nA\n- Creates: `x\n":                              "line 3: ",
		"# Plan\nAlso do B.\n### a\nA\n":                         "line 2: this text is in no subtask",
		"### a\nA\n## Notes\n":                                   "line 3: a plan has no section",
		"<!-- a --> Also do B.\n<!-- b -->\n### a\nA\n":          "line 1: this text is in no subtask",
		"\n<!--\n### a\nA\n":                                     "line 2: this comment",
	} {
		if _, err := Parse(content); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", content, err, want)
		}
	}
	_, err := FromJSON("\n{\"subtasks\": [\n{,}]}")
	if located, ok := errors.AsType[*LineError](err); !ok || located.Line != 3 {
		t.Errorf("broken JSON: %v", err)
	}
}
