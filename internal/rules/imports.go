package rules

import (
	"regexp"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	source "github.com/yuin/goldmark/text"

	"twofold/internal/text"
)

var (
	// An @ inside a word is an address. A space in a path is written with a backslash.
	importPattern = regexp.MustCompile(`(?:^|[\s(\[*_：，、（])@((?:\\ |[^\s\\，。；、）])+)`)
	htmlComment   = regexp.MustCompile(`(?s)<!--.*?-->`)
)

// importsIn lists what follows each @ outside code and comments. Not all of it is a file: @alice is a person.
func importsIn(markdown string) (written []string) {
	if !strings.Contains(markdown, "@") {
		return nil
	}
	prose := htmlComment.ReplaceAllString(withoutCode(text.Head(markdown, maxFileBytes)), " ")
	for _, match := range importPattern.FindAllStringSubmatch(prose, -1) {
		written = append(written, strings.ReplaceAll(match[1], `\ `, " "))
	}
	return written
}

// bare takes off a #section, and the punctuation of the sentence around an import.
func bare(written string) string {
	path, _, _ := strings.Cut(written, "#")
	return strings.TrimRight(path, `.,;:!?)]*_"'`)
}

// looksLikeFile tells an import that is worth a warning from @alice, @types/node or @/components.
func looksLikeFile(written string) bool {
	path := bare(written)
	return isProse(path) || strings.HasPrefix(path, ".") || strings.HasPrefix(path, "~/")
}

// withoutCode blanks code blocks and code spans.
func withoutCode(markdown string) string {
	original := []byte(markdown)
	blanked := []byte(markdown)
	blank := func(part source.Segment) {
		copy(blanked[part.Start:part.Stop], strings.Repeat(" ", part.Stop-part.Start))
	}
	reader := parser.NewParser(parser.WithBlockParsers(parser.DefaultBlockParsers()...), parser.WithInlineParsers(parser.DefaultInlineParsers()...))
	// The visitor never fails.
	_ = ast.Walk(reader.Parse(source.NewReader(original)), func(node ast.Node, _ bool) (ast.WalkStatus, error) {
		switch node := node.(type) {
		case *ast.CodeBlock, *ast.FencedCodeBlock:
			for i := range node.Lines().Len() {
				blank(node.Lines().At(i))
			}
		case *ast.Text:
			if node.Parent().Kind() == ast.KindCodeSpan {
				blank(node.Segment)
			}
		}
		return ast.WalkContinue, nil
	})
	return string(blanked)
}
