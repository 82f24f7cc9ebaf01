package project

import "testing"

func TestTheUsualNamesOfOutput(t *testing.T) {
	for name, want := range map[string][2]string{ // build, report
		"web/dist/assets/a.js": {"web/dist", ""}, "src/main.o": {"src/main.o", ""}, "build/": {"build", ""},
		"coverage/tmp/1.json": {"", "coverage"}, "api/coverage.out": {"", "api/coverage.out"}, "out/junit.xml": {"out", "out/junit.xml"},
		"coverage.py": {}, "builder/a.go": {}, "": {},
	} {
		build, isBuild := BuildAround(name)
		report, isReport := ReportAround(name)
		if [2]string{build, report} != want || isBuild != (build != "") || isReport != (report != "") {
			t.Errorf("%q: got %q, %v and %q, %v", name, build, isBuild, report, isReport)
		}
	}
}
