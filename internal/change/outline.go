package change

import (
	"regexp"
	"slices"
	"strings"

	"twofold/internal/text"
)

// outline counts what tells a plan from other prose. Code blocks and comments do not count.
type outline struct {
	// title is in lower case.
	title string
	// stages are headings such as "Phase 2", and boxes are check-boxes.
	stages, boxes int
	// changes are the stages, boxes and numbered items that ask for a change: "Add …", "Rename …".
	changes int
	// items are all the stages, boxes and numbered items.
	items int
	// planSections are headings such as "Files to change" and "Verification".
	planSections int
	// addresses counts "you" and "your", among so many words.
	addresses, words int
	// otherSenses counts prices, query plans and the like.
	otherSenses int
}

var (
	frontMatter = text.Pattern(`(?s)\A---\n(.*?)\n---\n`)
	titleField  = text.Pattern(`(?m)^(?:title|name|#\+title):\s*["']?(.*?)["']?\s*$`)
	todoField   = text.Pattern(`(?m)^\s+(?:- )?content:`)
	comment     = text.Pattern(`(?s)<!--.*?-->`)
	heading     = text.Pattern(`^(?:#{1,6}|={1,6})\s+(.*)`)
	underline   = text.Pattern(`^(={3,}|-{3,}|~{4,})$`)
	stage       = text.Pattern(`^\W*(?:(?:phase|step|task|stage|milestone|wave|sprint|pr|commit)\s*#?(?:\d[\d.]*[a-z]?|[a-z]\b|one|two|three)|(?:阶段|步骤|フェーズ|ステップ)\s*\d)\W*(.*)`)
	box         = text.Pattern(`^(?:[-*+]|\d+[.)])\s+\[[ x~-]\]\W*(?:(?:step |task |t)?\d[\d.]*\W*)?(?:p\] )?(.*)`)
	numbered    = text.Pattern(`^\d[\d.]*[.)]\s+\W*(.*)`)
	asksChange  = text.Pattern(`^(add|create|implement|write|introduce|define|build|update|change|modify|edit|extend|fix|refactor|rewrite|` +
		`remove|delete|drop|deprecate|replace|rename|move|extract|split|migrate|port|convert|switch|wire|expose|backfill|integrate|make)\b`)
	planSection = text.Pattern(`^[\W\d]*((non.)?goals?|objectives?|context|approach|(out of )?scope|what we.re not doing|risks?( .*)?|rollout|rollback( .*)?|` +
		`(files?|changes) (to|required|changed|affected|touched).*|(critical|affected|relevant|modified) files.*|(proposed )?changes|` +
		`implementation (steps|plan|order|phases|tasks)|plan( of work)?|tasks|to.?dos?|milestones|work items|` +
		`verification|validation( commands)?|(acceptance|success|exit) criteria|definition of done|done when|test(ing)? (plan|strategy))\W*$`)
	address = text.Pattern(`\byour?\b`)
)

func outlineOf(start string) (o outline) {
	prose := comment().ReplaceAllString(strings.ToLower(text.WithLF(start)), "")
	if matter := frontMatter().FindString(prose); matter != "" {
		o.readFrontMatter(matter)
		prose = prose[len(matter):]
	}
	lines := outsideCode(prose)
	for i, line := range lines {
		isUnderlined := line != "" && i+1 < len(lines) && underline().MatchString(lines[i+1])
		if marked := heading().FindStringSubmatch(line); marked != nil {
			o.readHeading(marked[1])
		} else if isUnderlined || o.words == 0 && o.title == "" && standsAlone(lines, i) {
			o.readHeading(strings.TrimPrefix(line, "#+title:"))
		} else {
			o.readLine(line)
		}
	}
	return o
}

// standsAlone recognises the title of a plain text: a short line that is no sentence and no item, before an empty one.
func standsAlone(lines []string, i int) bool {
	const longestTitle = 80
	line := lines[i]
	isItem := box().MatchString(line) || numbered().MatchString(line)
	return line != "" && len(line) <= longestTitle && !isItem && !strings.ContainsAny(line, "<[") && !strings.HasSuffix(line, ".") &&
		i+1 < len(lines) && lines[i+1] == ""
}

func outsideCode(prose string) (lines []string) {
	fence := ""
	for line := range strings.Lines(prose) {
		line = strings.TrimSpace(line)
		switch {
		case fence != "" && strings.HasPrefix(line, fence) && strings.Trim(line, "`") == "":
			fence = ""
		case fence != "":
		case strings.HasPrefix(line, "```"):
			fence = line[:len(line)-len(strings.TrimLeft(line, "`"))]
		default:
			lines = append(lines, line)
		}
	}
	return lines
}

func (o *outline) readFrontMatter(matter string) {
	if field := titleField().FindStringSubmatch(matter); field != nil {
		o.title = field[1]
	}
	if strings.Contains(matter, "\ntodos:") {
		todos := len(todoField().FindAllString(matter, -1))
		o.boxes += todos
		o.items += todos
		o.changes += todos
	}
}

func (o *outline) readHeading(words string) {
	words = strings.Trim(words, " \t#*_`")
	if o.title == "" {
		o.title = words
	}
	if planSection().MatchString(words) {
		o.planSections++
	}
	o.readLine(words)
}

func (o *outline) readLine(line string) {
	o.words += len(strings.Fields(line))
	o.addresses += count(address, line, "you")
	o.otherSenses += count(otherSense, line, "plan", "tasks") + count(price, line, "$", "€", "£")
	if item := box().FindStringSubmatch(line); item != nil {
		o.boxes++
		o.readItem(item[1])
	} else if item := stage().FindStringSubmatch(line); item != nil {
		o.stages++
		o.readItem(item[1])
	} else if item := numbered().FindStringSubmatch(line); item != nil {
		o.readItem(item[1])
	} else if bulleted, isBullet := strings.CutPrefix(line, "- "); isBullet && o.stages > 0 && asksChange().MatchString(bulleted) {
		o.readItem(bulleted)
	}
}

// count spares the pattern the many lines that have none of its marks.
func count(pattern func() *regexp.Regexp, line string, marks ...string) int {
	if !slices.ContainsFunc(marks, func(mark string) bool { return strings.Contains(line, mark) }) {
		return 0
	}
	return len(pattern().FindAllString(line, -1))
}

func (o *outline) readItem(words string) {
	o.items++
	if asksChange().MatchString(words) {
		o.changes++
	}
}

// teaches says that the text speaks to its reader, as a tutorial does and a plan does not.
func (o outline) teaches() bool {
	const wordsForEachAddress = 200
	return o.addresses >= 2 && o.addresses*wordsForEachAddress > o.words
}

// listsWork is enough where a plan is to be expected.
func (o outline) listsWork() bool {
	return !o.teaches() && (o.changes >= 2 || o.boxes >= 2 && o.changes > 0 || o.stages >= 2 && o.boxes > 0)
}

// isWork is enough anywhere: the text asks for several changes, and is laid out to track or to verify them.
func (o outline) isWork() bool {
	const several = 3
	isMostlyChanges := o.changes*2 >= o.items
	isLaidOut := o.stages >= 2 && (o.boxes > 0 || o.planSections > 0 || isMostlyChanges) ||
		o.boxes >= several && (o.planSections > 0 || isMostlyChanges) ||
		o.planSections >= 2 && isMostlyChanges
	return !o.teaches() && o.changes >= several && isLaidOut
}
