package review

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"twofold/internal/change"
	"twofold/internal/git"
	"twofold/internal/protocol"
	"twofold/internal/text"
)

// beyondTests lists the changed files that are neither tests nor pure additions to a test module.
func beyondTests(ctx context.Context, dir git.Dir, from, to git.ID, changes []git.Change) []string {
	return slices.DeleteFunc(git.Paths(changes), func(file string) bool {
		if change.IsTestPath(file) {
			return true
		}
		before, _ := dir.ReadFile(ctx, from, file)
		after, _ := dir.ReadFile(ctx, to, file)
		return before != nil && addsToTestModule(text.Decode(before), text.Decode(after))
	})
}

// testModule matches an inline test module as Rust has them, up to the brace that closes it at the margin.
var testModule = regexp.MustCompile(`(?ms)^#\[cfg\((?:test|all\(test,[^\n]*\))\)\]\s*(?:#\[[^\n]*\]\s*)*(?:pub(?:\(\w+\))? )?mod \w+ \{\n.*?^\}$`)

// addsToTestModule says that after is before with lines added, all of them inside test modules.
func addsToTestModule(before, after string) bool {
	outside := func(source string) []string { return nonBlankLines(testModule.ReplaceAllString(source, "")) }
	kept := nonBlankLines(before)
	for _, line := range nonBlankLines(after) {
		if len(kept) > 0 && kept[0] == line {
			kept = kept[1:]
		}
	}
	return len(kept) == 0 && before != after && slices.Equal(outside(before), outside(after))
}

func nonBlankLines(source string) []string {
	return slices.DeleteFunc(strings.Split(source, "\n"), func(line string) bool { return strings.TrimSpace(line) == "" })
}

// addition is what a test's patch adds to one file.
type addition struct {
	file    string
	newFile bool
	// blocks are the unbroken runs of added lines.
	blocks []string
}

func additions(test protocol.Evidence) (all []addition) {
	for _, section := range change.Sections(test.Test) {
		header, hunks, _ := strings.Cut(section.Diff, "\n@@ ")
		added := addition{file: section.File, newFile: strings.Contains(header, "\nnew file mode ")}
		previous := ""
		for line := range strings.Lines(text.DecodeKeepingEndings([]byte(hunks))) {
			if content, ok := strings.CutPrefix(line, "+"); ok {
				if !strings.HasPrefix(previous, "+") {
					added.blocks = append(added.blocks, "")
				}
				added.blocks[len(added.blocks)-1] += text.WithLF(strings.TrimPrefix(content, "\uFEFF"))
			}
			previous = line
		}
		all = append(all, added)
	}
	return all
}

// holdsTest says that a tree has the test as it was written: its own files whole, and its lines in others unbroken.
func holdsTest(ctx context.Context, dir git.Dir, tree git.ID, test protocol.Evidence) bool {
	for _, added := range additions(test) {
		raw, _ := dir.ReadFile(ctx, tree, added.file)
		content := strings.TrimSuffix(text.Decode(raw), "\n") + "\n"
		for _, block := range added.blocks {
			if added.newFile && content != block || !strings.Contains("\n"+content, "\n"+block) {
				return false
			}
		}
	}
	return true
}

// altersTest says that a proving test is no longer as it was. Once a formatter has rewritten it, its lines cannot be told
// from those of its neighbours, so then no test in its files may change.
func altersTest(ctx context.Context, dir git.Dir, before, after git.ID, test protocol.Evidence) bool {
	if holdsTest(ctx, dir, after, test) {
		return false
	}
	if holdsTest(ctx, dir, before, test) {
		return true
	}
	return slices.ContainsFunc(test.Files, func(file string) bool {
		old := testsIn(ctx, dir, before, file)
		return old != "" && old != testsIn(ctx, dir, after, file)
	})
}

// testsIn is all of a test file, or the test modules of another.
func testsIn(ctx context.Context, dir git.Dir, tree git.ID, file string) string {
	raw, _ := dir.ReadFile(ctx, tree, file)
	if change.IsTestPath(file) {
		return text.Decode(raw)
	}
	return strings.Join(testModule.FindAllString(text.Decode(raw), -1), "\n")
}

// carriesTest says that every line of a test is somewhere in the files, for one that the fixer had to place itself.
func carriesTest(ctx context.Context, dir git.Dir, tree git.ID, files []string, test protocol.Evidence) bool {
	present := map[string]bool{}
	for _, file := range files {
		raw, _ := dir.ReadFile(ctx, tree, file)
		for line := range strings.Lines(text.Decode(raw)) {
			present[strings.TrimSpace(line)] = true
		}
	}
	for _, added := range additions(test) {
		if slices.ContainsFunc(nonBlankLines(strings.Join(added.blocks, "")), func(line string) bool { return !present[strings.TrimSpace(line)] }) {
			return false
		}
	}
	return true
}
