package git_test

import (
	"testing"
)

func TestWhatARunHoldsOutlastsGCUntilThatRunReleasesIt(t *testing.T) {
	f := newFixture(t, files{"a": "a\n"})
	ctx := t.Context()
	first := f.aside(files{"a": "first\n"})
	second := f.aside(files{"a": "second\n"})
	commitsLeft := func() string {
		f.git("reflog", "expire", "--expire=now", "--all")
		f.git("gc", "--quiet", "--prune=now")
		return f.git("rev-list", "--ignore-missing", string(first), string(second), "^main")
	}
	ok(t, f.Hold(ctx, "a1", first))
	ok(t, f.Hold(ctx, "a1", first))
	ok(t, f.Hold(ctx, "a1-b", second))
	contains(t, commitsLeft(), string(first), string(second))
	equal(t, f.git("branch", "--format=%(refname:short)"), "main")

	ok(t, f.Release(ctx, "a1"))
	ok(t, f.Release(ctx, "a1"))
	equal(t, commitsLeft(), string(second))
}

func TestClearHoldLocksTakesOnlyTheRunsLocks(t *testing.T) {
	f := newFixture(t, files{"a": "a\n"})
	ctx := t.Context()
	ok(t, f.Hold(ctx, "a1", f.base))
	own := "refs/twofold/a1/" + string(f.base)
	write(f.CommonDir, files{own + ".lock": "x", "refs/twofold/b2/c.lock": "x"})
	equal(t, f.Release(ctx, "a1") != nil, true)
	f.ClearHoldLocks("a1")
	equal(t, f.git("for-each-ref", "--format=%(refname)", "refs/twofold"), own)
	ok(t, f.Release(ctx, "a1"))
	equal(t, read(f.CommonDir, "refs/twofold/b2/c.lock"), "x")
}
