package report

import (
	"fmt"
	"strings"

	"twofold/internal/forge"
	"twofold/internal/report/phrase"
	"twofold/internal/result"
	"twofold/internal/text"
)

// postBytes is the most that a body may take. The rest is room for the marker of whoever posts it.
const postBytes = forge.MaxBodyBytes - 200

// post is a page that goes to a forge. It shortens what others wrote, and takes this machine's paths out of it.
type post struct {
	markdownPage
	// runID is empty where the run is not known.
	runID string
	// proseBytes bounds each piece of text, and listItems each list.
	proseBytes, listItems int
}

// shortestLine is what a title or a list item keeps, however little room there is.
const shortestLine = 60

// prose quotes someone's words, under a label if there is one.
func (p *post) prose(label, words string) {
	if !blank(words) {
		p.quote(label, p.shortened(words))
	}
}

func (p *post) shortened(words string) string {
	return text.Head(withoutLocalPaths(strings.TrimSpace(text.Head(words, p.proseBytes+longestPath)), p.runID), p.proseBytes)
}

// line shortens words to one line, not yet escaped.
func (p *post) line(words string) string {
	limit := min(max(p.proseBytes, shortestLine), 500)
	return text.Line(withoutLocalPaths(text.Head(words, limit+longestPath), p.runID), limit)
}

// section is a labelled list of as many items as there is room for, and a count of the rest.
func (p *post) section(label string, items []string) {
	if len(items) == 0 {
		return
	}
	p.label(label)
	p.list(mapped(items[:min(len(items), p.listItems)], p.line))
	p.countRest(len(items))
}

func (p *post) label(label string) { p.block("**" + inlineMarkdown(label) + "**") }

func (p *post) countRest(total int) {
	if total > p.listItems {
		p.paragraph(fmt.Sprintf("And %d more.", total-p.listItems))
	}
}

// gaps says what the verdict does not cover.
func (p *post) gaps(run result.Result) {
	p.section("Left out of the review", mapped(run.NotReviewed, func(file string) string {
		return phrase.Join(": ", asCode(file), run.NotReviewedWhy[file])
	}))
	p.section("Not covered by any check", mapped(run.NotChecked, asCode))
}

// asCode marks a name or a command as code, in a line that is still to be escaped.
func asCode(name string) string {
	if blank(name) || strings.Contains(name, "`") {
		return name
	}
	return "`" + name + "`"
}

// reviewersOf names the seats, and says so if the review was a quick one.
func reviewersOf(run result.Result) string {
	names := strings.Join(mapped(run.Reviewers, func(seat string) string { return text.Line(seat, shortestLine) }), " and ")
	if run.Quick {
		return names + " (a quick review: one reviewer on each side)"
	}
	return names
}

// longestPath is how much more than is shown must be read, since paths are taken out of it.
const longestPath = 300

var (
	absolutePath  = text.Pattern("(?:^|[\\s\"'`(\\[=]|file://)/[^\\s\"'`()\\[\\]]+")
	homeDirectory = text.Pattern(`^(?:/home/[^/]+|/Users/[^/]+|/root)/`)
	// inWorktree is the start of a path into any run's worktree.
	inWorktree = text.Pattern(`^.*/twofold/worktrees/[^/]+/`)
)

// withoutLocalPaths makes a path into a run's worktree relative, and hides the name of a home directory.
func withoutLocalPaths(words, runID string) string {
	if !strings.Contains(words, "/") {
		return words
	}
	return absolutePath().ReplaceAllStringFunc(words, func(found string) string {
		found = strings.TrimPrefix(found, "file://")
		start := strings.Index(found, "/")
		return found[:start] + portablePath(found[start:], runID)
	})
}

func portablePath(path, runID string) string {
	if at := strings.LastIndex(path, "/"+runID); runID != "" && at > 0 {
		_, inside, _ := strings.Cut(path[at+1:], "/")
		if inside == "" {
			return "."
		}
		return inside
	}
	return homeDirectory().ReplaceAllString(inWorktree().ReplaceAllString(path, ""), "~/")
}

// largestThatFits finds about the largest size from least to most that fits. It gives least if none does.
func largestThatFits(least, most int, fits func(size int) bool) int {
	if fits(most) {
		return most
	}
	for most-least > 1+least/50 {
		middle := (least + most) / 2
		if fits(middle) {
			least = middle
		} else {
			most = middle
		}
	}
	return least
}

// withinAPost writes one text with as much of each piece of prose as fits.
func withinAPost(write func(*post)) string {
	written := func(proseBytes int) string {
		p := post{proseBytes: proseBytes}
		write(&p)
		return p.String()
	}
	return written(largestThatFits(shortestLine, postBytes, func(size int) bool { return len(written(size)) <= postBytes }))
}
