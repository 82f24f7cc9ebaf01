package main

import (
	"io"
	"strings"
	"testing"
)

func TestBadCommandLineIsRefusedWithItsCure(t *testing.T) {
	for _, test := range []struct{ args, message, cure string }{
		{"", "no folder", "-out DIR"},
		{"-out x -part some", `no part "some"`, "held-out"},
		{"-out x -kind bugs", `no kind "bugs"`, "ordinary"},
		{"-out x -parallel 0", "-parallel", "1 or more"},
		{"-out x --quick", "-quick", "-help"},
		{"-out x src", `"src" is not a flag`, "after --"},
		{"-out x -- --config=y", "--config cannot be passed on", "-config FILE"},
	} {
		_, err := parseOptions(strings.Fields(test.args), io.Discard)
		requireRefusal(t, err, test.message, test.cure)
	}
}

func TestOnlyAFolderSourceIsMadeAbsolute(t *testing.T) {
	t.Chdir("/")
	for pattern, want := range map[string]string{
		"https://forge.test/{repo}.git": "https://forge.test/shop/cart.git",
		"git@forge.test:{repo}":         "git@forge.test:shop/cart",
		"clones/{owner}+{name}":         "/clones/shop+cart",
	} {
		given, err := parseOptions([]string{"-out", "x", "-source", pattern}, io.Discard)
		if got := given.source.of("shop/cart"); err != nil || got != want {
			t.Errorf("%s: got %s, %v", pattern, got, err)
		}
	}
}
