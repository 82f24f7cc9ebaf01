package git_test

import (
	"errors"
	"path/filepath"
	"testing"

	"twofold/internal/git"
)

func TestParseConfigFollowsNoInclude(t *testing.T) {
	dir := t.TempDir()
	write(dir, files{"other": "[other]\nkey = value\n"})
	other := filepath.Join(dir, "other")
	config := must(git.ParseConfig(t.Context(), "[A \"B\"]\nFlag\nlist = 1\nlist = \"x\\ny\"\n[include]\npath = "+other+"\n"))
	equal(t, config, git.Config{"a.B.flag": {"true"}, "a.B.list": {"1", "x\ny"}, "include.path": {other}})

	_, err := git.ParseConfig(t.Context(), "[")
	equal(t, errors.Is(err, git.ErrBadConfig), true)
}

func TestEditConfigLeavesTheOtherLinesAsTheyAre(t *testing.T) {
	dir := t.TempDir()
	write(dir, files{"draft.lock": "left by a kill"})
	edits := git.Config{"a.gone": nil, "a.list": {"-1", "2"}}
	edited := must(git.EditConfig(t.Context(), "# mine\n[a]\n  kept=1 ; too\n  gone=1\n  list=0\n", edits, filepath.Join(dir, "draft")))
	equal(t, edited, "# mine\n[a]\n  kept=1 ; too\n\tlist = -1\n\tlist = 2\n")
	equal(t, read(dir, "draft"), "")
}
