package plan

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"twofold/internal/protocol"
)

func TestCheckCleans(t *testing.T) {
	got, err := Check([]protocol.Subtask{
		{ID: " a", Description: "one\n", FilesToCreate: []string{"./x//y.go"}, FilesToModify: []string{`x\y.go`, ".github/ci.yml", "..a"}},
		{ID: "b", Description: "two", DependsOn: []string{"a ", "a"}},
	})
	want := []protocol.Subtask{
		{ID: "a", Description: "one", FilesToCreate: []string{"x/y.go"}, FilesToModify: []string{".github/ci.yml", "..a"}, DependsOn: []string{}},
		{ID: "b", Description: "two", FilesToCreate: []string{}, FilesToModify: []string{}, DependsOn: []string{"a"}},
	}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestCheckListsEveryProblem(t *testing.T) {
	if _, err := Check(nil); err == nil {
		t.Error("an empty plan passed")
	}
	subtasks := []protocol.Subtask{
		{ID: "a", DependsOn: []string{"b", "z"}, FilesToCreate: []string{"/abs", `C:\x`, "a/../../x", "sub/.GIT/config", ""}},
		{ID: "b", Description: "d", DependsOn: []string{"a"}}, {Description: "d"}, {ID: "two\nlines", Description: "d"},
	}
	for i := range MaxSubtasks {
		subtasks = append(subtasks, protocol.Subtask{ID: fmt.Sprint(max(i, 1)), Description: "d"})
	}
	_, err := Check(subtasks)
	for _, want := range []string{
		"36 subtasks", `"a" has no description`, `"/abs", which is absolute`, `x", which is absolute`, "outside the repository", "inside .git",
		"not a file's name", "number 3 has no id", "id of one line", `"1" is used more than once`, `depends on "z"`, "a -> b -> a",
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q in:\n%v", want, err)
		}
	}
}

func TestItemsHoldOneNameForOneFile(t *testing.T) {
	items := Items([]protocol.Subtask{{FilesToCreate: []string{"CAF\u00c9.md"}}, {FilesToModify: []string{"cafe\u0301.md"}}})
	if len(items[0].Holds) != 1 || !slices.Equal(items[0].Holds, items[1].Holds) {
		t.Errorf("got %q", items)
	}
}

func TestSmall(t *testing.T) {
	for want, tasks := range map[bool][]string{
		true: {
			"fix typo in README", "Fix the typo in README.md.", "Please correct a typo in the help text", "Bump the version to 1.2.3 in package.json",
			"rename tmp to total in cart/sum.go", "Add a comment to `main.go`", `Change "Log in and pay" to "Pay" in index.html`,
			"add `dist/` to .gitignore", "Update the copyright year in LICENSE", "remove the unused import from a.py",
		},
		false: {
			"", "add OAuth login", "add OAuth login to main.go", "add rate limiting to server.go", "add dark mode", "rewrite parser.go",
			"fix the bug", "fix the crash in main.go", "fix all typos", "fix the typo in a.go and add search", "fix typo in a.go. Add search",
			"update the version in a.json, b.json", "add a message queue to app.py", "add typo tolerance to search.go", "update to Next.js",
			"add a comment to *.go", "rename User to Account", "add comments to blog.py", "Corrige la faute dans README.md",
			"Update the year in LICENSE\nAdd search", "delete legacy.go", "Add CSV import to main.py", "Add a Rust version of parser.py", "Add a command line to tool.py",
			"fix the typo in README.md" + strings.Repeat(" now", 30),
		},
	} {
		for _, task := range tasks {
			if got, why := Small(task); got != want || why == "" {
				t.Errorf("%q: got %v, since %s", task, got, why)
			}
		}
	}
}

func TestForReview(t *testing.T) {
	got := Plan{Subtasks: []protocol.Subtask{{ID: "b", Description: "Write b.", FilesToModify: []string{"x", "y"}, DependsOn: []string{"a"}}}}.ForReview("Do it\n# now")
	for _, want := range []string{"> Do it\n> # now\n", "### b\n\nWrite b.\n\n- Creates: nothing\n- Modifies: `x`, `y`\n- Depends on: `a`\n"} {
		if !strings.Contains(got, want) {
			t.Errorf("want %q in:\n%s", want, got)
		}
	}
}

func TestHeadline(t *testing.T) {
	for description, want := range map[string]string{
		"## Add it\r\n\r\nAll of it.": "Add it", "#12 is back": "#12 is back", "#\n\n---\n  Add it": "Add it", "???": "Do the task",
		"---\nauthor: me\n---\n# Add it": "Add it",
	} {
		if got := Headline(description); got != want {
			t.Errorf("%q: got %q, want %q", description, got, want)
		}
	}
}
