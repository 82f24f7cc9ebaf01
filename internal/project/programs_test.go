package project

import (
	"strings"
	"testing"
)

func TestRunnersOf(t *testing.T) {
	for command, want := range map[string]string{
		"cd 'my web' && CI=true pnpm test 2>&1":             "pnpm",
		plainPython + "-m pytest":                           "python3:pytest",
		"./gradlew test":                                    "java",
		"for t in tests/*.sh; do bats $t || exit; done":     "bats",
		`sh -c "nope; never" | tee log`:                     "sh tee",
		"$RUNNER x; .venv/bin/pytest; test -z \"$(gofmt)\"": "",
		"make && . .venv/bin/activate && pytest":            "make",
		"PATH=bin:$PATH lint":                               "",
	} {
		var got []string
		for _, runner := range RunnersOf(command) {
			got = append(got, strings.TrimSuffix(runner.Program+":"+runner.Module, ":"))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, want %q", command, got, want)
		}
	}
}
