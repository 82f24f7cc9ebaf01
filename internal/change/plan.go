package change

import (
	"path"
	"slices"
	"strings"

	"twofold/internal/text"
)

// Words in a path or a title, in lower case.
var (
	// standingNames are documents that a project keeps for good, whatever steps they list.
	standingNames = strings.Fields(`readme index changelog changes history news contributing license licence authors
		claude agents gemini skill template`)
	// standingFolders hold instructions and forms that are used again and again.
	standingFolders = strings.Fields(`commands agents skills prompts rules instructions steering workflows
		tutorial tutorials guides examples blog posts runbooks`)
	// workFolders often hold plans, among other things.
	workFolders = strings.Fields("plan planning task tasks todo todos spec specs roadmap backlog prps")
	// otherGenres say that a document is something else, even if it has a list of work.
	otherGenres = strings.Fields(`design architecture spec specification specifications requirements prd adr rfc proposal research analysis
		report review audit summary status results retrospective postmortem notes changelog template checklist
		guide guidelines tutorial walkthrough quickstart howto reference manual runbook playbook faq process workflow`)
)

const otherKinds = `pricing|price|billing|subscription|payment|paid|free|pro|premium|starter|basic|team|business|enterprise|monthly|annual|rate|` +
	`query|explain|logical|physical|terraform|floor|meal|lesson|insurance`

var (
	// otherSense finds the plans and tasks that are no work to be done.
	otherSense = text.Pattern(`\b(` + otherKinds + `) plans?\b|\bplans? (and )?(pricing|limits|tiers|cache|nodes?|mode)\b|` +
		`\b(background|scheduled|periodic|recurring|async|cron|celery|rake|gradle|common) tasks\b`)
	price = text.Pattern(`[$€£]\s?\d[\d.,]*\s*(/|per |a )\s*(mo|year|yr|user|seat)`)
	// planTitle takes "plan" as what the document is: first, last, or before "for", and not as what it is about.
	planTitle = text.Pattern(`(^|[:–—(]|\s-)\s*plan( \w| \d+)?\s*([:–—]|-\s|$)|\b(exec|umsetzungs|implementierungs)?plan\s*($|[:–—()]|-\s|(for|to|v?\d+)\b)|` +
		`^(implementation )?tasks\s*(:|$)|^plan(o)? de |(计划|計画|計劃|계획)[书書서]?\s*($|[:：(（])|^план\s`)
	// lessonTitle is how a text that teaches begins.
	lessonTitle = text.Pattern(`^(how (to|do|we)|getting started|get started|quick start|your first|build your|installing|installation|setting up|using)\b`)
)

// IsPlan says whether a document lays out work to be done. Its name, folder or title can say so, or else its content must.
func (d Document) IsPlan() bool {
	body := outlineOf(d.Start)
	name := text.Words(strings.TrimSuffix(path.Base(d.Path), path.Ext(d.Path)))
	place := placeOf(d.Path)
	isTitled := planTitle().MatchString(body.title)
	isNamed := namesPlan(name, body.title)
	switch {
	case isForm(name):
		return false
	case place == amongInstructions:
		return isNamed && !body.teaches() && (isTitled || body.listsWork())
	case isStanding(name):
		// A plan of several files has a folder of its own, and may begin in its README.
		return strings.Contains(body.title, "implementation plan") && isTitled || place == amongPlans && body.stages >= 2 && body.listsWork()
	case isAboutOtherPlans(name, body):
		return body.isWork() || place == amongPlans && body.listsWork() || strings.Contains(body.title, "implementation plan")
	case isTitled || isNamed:
		return true
	case place == amongPlans:
		return !endsInGenre(name) || body.listsWork()
	case endsInGenre(name) || namesGenre(body.title):
		return false
	case place == amongWork || hasAny(name, "todo", "roadmap", "backlog"):
		return body.listsWork()
	}
	return body.isWork()
}

// namesPlan takes the word at either end of a name on trust. In the middle, it may be what a design or a report is about.
func namesPlan(name []string, title string) bool {
	words := []string{"plan", "tasks", "execplan"}
	return hasAny(name, words...) && (hasAny([]string{name[0], name[len(name)-1]}, words...) || !namesGenre(title))
}

// place is what a document's folders say of it.
type place int

const (
	anywhere place = iota
	amongWork
	amongInstructions
	amongPlans
)

// placeOf lets a folder of plans decide, or else the outermost that tells anything: below specs/, a folder called "agents" is only a topic.
func placeOf(file string) place {
	found := anywhere
	for folder := range strings.SplitSeq(path.Dir(file), "/") {
		words := text.Words(folder)
		switch {
		case len(words) == 0 || otherSense().MatchString(strings.Join(words, " ")):
		case found == amongInstructions && len(words) > 1: // Such as skills/writing-plans.
		case hasAny(words[len(words)-1:], "plans", "execplans"):
			found = amongPlans
		case found != anywhere:
		case hasAny(words, "template", "templates") || slices.Contains(standingFolders, strings.ToLower(folder)):
			found = amongInstructions
		case slices.Contains(workFolders, words[len(words)-1]):
			found = amongWork
		}
	}
	return found
}

// isForm recognises a blank to be filled in, and not a plan for templates.
func isForm(name []string) bool {
	return len(name) > 0 && name[len(name)-1] == "template" &&
		(len(name) == 1 || hasAny(name[len(name)-2:], "plan", "tasks", "task", "spec", "request", "pr", "issue"))
}

// isStanding allows for a language after the name, as in README.zh-CN.
func isStanding(name []string) bool {
	return len(name) > 0 && slices.Contains(standingNames, name[0]) && !slices.ContainsFunc(name[1:], func(word string) bool { return len(word) > 2 })
}

func isAboutOtherPlans(name []string, body outline) bool {
	const mentions = 2
	label := strings.Join(name, " ") + " / " + body.title
	if !otherSense().MatchString(label) && (planTitle().MatchString(body.title) || body.changes > 0) {
		return false
	}
	return body.otherSenses >= mentions || otherSense().MatchString(label) && body.changes == 0
}

func endsInGenre(words []string) bool {
	return len(words) > 0 && slices.Contains(otherGenres, words[len(words)-1])
}

// namesGenre looks where a title says what kind of text follows: at either end, and before a colon or a dash.
func namesGenre(title string) bool {
	parts := strings.FieldsFunc(title, func(r rune) bool { return strings.ContainsRune(":–—(", r) })
	return lessonTitle().MatchString(title) || slices.ContainsFunc(parts, func(part string) bool { return endsInGenre(text.Words(part)) })
}

func hasAny(words []string, wanted ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(wanted, word) })
}
