// Package prompt turns a call's data into the words that an agent reads.
package prompt

import (
	"crypto/sha256"
	"embed"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
	"sync"
	"text/template"

	"twofold/internal/config"
	"twofold/internal/issue"
	"twofold/internal/memory"
	"twofold/internal/protocol"
	"twofold/internal/result"
	"twofold/internal/rules"
	"twofold/internal/text"
)

//go:embed templates/*.md
var files embed.FS

var functions = template.FuncMap{
	"fence": fence, "hint": fence, "said_since": saidSince, "assumed": assumed, "lines": func(lines []string) string { return strings.Join(lines, "\n") },
	"some_lines": someLines, "items": items, "unrated": unrated, "messages": messages, "index_of": index, "settled": settled, "remembered": remembered, "proofs": proofs, "others": others,
}

// templates are parsed on first use: most commands ask no agent.
var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(functions).ParseFS(files, "templates/*.md"))
})

// Setting is what every role is told about the job.
type Setting struct {
	Task string
	// Intent is for a review, which has no task.
	Intent      protocol.Intent
	Type        protocol.TargetType
	Conventions []rules.Document
	// UnsentRules names conventions that had no room.
	UnsentRules []string
	// ReviewRules are for those who raise or weigh findings.
	ReviewRules []rules.Document
	Memory      []memory.Entry
	Decisions   []protocol.Decision
	Revisions   []protocol.Revision
	Follows     []protocol.EarlierRun
	Assumptions []protocol.Assumption
	// Relock has the commands that Twofold runs after a change to a manifest.
	Relock []string
	// Network has the hosts that a sandboxed coder may reach.
	Network []config.Host
	// Installed has the folders outside the worktree in which dependencies can be read.
	Installed []string
}

// IsCode tells the templates which kind of target they speak of.
func (s Setting) IsCode() bool { return s.Type == protocol.TypeCode }

// RulesDigest is a hash of the project's rules, as an agent is given them.
func (s Setting) RulesDigest() string {
	hash := sha256.New()
	fmt.Fprintf(hash, "%q %q %q", s.Conventions, s.UnsentRules, s.ReviewRules)
	return fmt.Sprintf("%x", hash.Sum(nil)[:16])
}

// WithConventionsNamedIn keeps only those whose file the findings or their verdicts name.
func (s Setting) WithConventionsNamedIn(findings []protocol.Item) Setting {
	said := strings.ToLower(items(findings))
	s.UnsentRules = nil
	s.Conventions = slices.DeleteFunc(slices.Clone(s.Conventions), func(one rules.Document) bool {
		return !strings.Contains(said, strings.ToLower(path.Base(one.Path)))
	})
	return s
}

// Plan asks for subtasks. Refusal is why the last plan was sent back.
type Plan struct {
	Setting
	Document string
	// Earlier is a plan that the maintainer has sent back.
	Earlier string
	Jobs    int
	Refused string
	Refusal string
}

// Code asks for one subtask.
type Code struct {
	Setting
	Document string
	Subtask  protocol.Subtask
	Others   []protocol.Subtask
	// IsRevision says that the subtask revises the work since the commit Base.
	IsRevision bool
	Base       string
	// Asked is what this coder was blocked on.
	Asked         string
	PlanQuestions []string
	Checks        []string
}

// QA asks whether the change does the task.
type QA struct {
	Setting
	Base string
	Diff string
	// Omitted did not fit. LeftOut are those that no reviewer is shown, with the reasons.
	Omitted, LeftOut []string
	Checks           []string
	// Unchecked lists the changed code that no check covers.
	Unchecked []string
	Earlier   []string
}

// Review is the part of a reviewer's prompt that the whole team shares.
type Review struct {
	Setting
	Round       int
	Whole       bool
	Delta       bool
	Part, Parts int
	Diff        string
	LeftOut     []string
	NewPackages []string
	Fixed       []protocol.Item
	// ByHand says that the edits are a person's, who may not have meant to fix anything.
	ByHand bool
	// Standing has the issues of an earlier review whose files were not edited.
	Standing []protocol.Item
	Settled  []issue.Issue
}

// Focus is the part of a reviewer's prompt that is its own.
type Focus struct {
	Setting
	Focus protocol.Focus
	// Delegates are the roles that the reviewer may hand an area to.
	Delegates []protocol.Focus
}

// Area instructs a sub-agent that reviews one area.
type Area Focus

// Examine asks for verdicts on the other side's findings.
type Examine struct {
	Setting
	Whole    bool
	Delta    bool
	Findings []protocol.Item
	Own      []protocol.Item
	Earlier  []issue.Issue
	Diff     string
}

// Reply asks the side that raised findings to answer their verdicts.
type Reply struct {
	Setting
	Findings []protocol.Item
	// Dismissed has the issues that some of the findings were taken for.
	Dismissed []protocol.Item
}

// Prove asks for a failing test.
type Prove struct {
	Setting
	Findings []protocol.Item
	Checks   []string
}

// Fix asks for changes. Whichever of its reasons are present are to be dealt with.
type Fix struct {
	Setting
	Issues  []protocol.Item
	Retried []string
	// Unplaced names the issues whose proving tests are not in the directory.
	Unplaced []string
	QA       *protocol.QAAnswer
	Red      []result.Check
	// Changed and Diff are the edits since the commit Origin, on which the red checks in WasGreen passed.
	Origin, Diff      string
	Changed, WasGreen []string
	// Hook is what a commit hook printed as it refused the edits in the directory.
	Hook      string
	Conflicts []string
	// Meeting says which two changes conflict.
	Meeting string
	Guarded []string
	Checks  []string
	Skill   *Skill
}

// Skill is guidance for a fixer, with the directory that holds its files.
type Skill struct {
	Name, Body, Dir string
	Files           []string
}

// Data is what a prompt can be made from. Each has a template of its name.
type Data interface {
	Plan | Code | QA | Review | Focus | Area | Examine | Reply | Prove | Fix
}

// Prompt is what an agent reads.
type Prompt struct {
	// Text is valid UTF-8: one CLI refuses anything else.
	Text string
	// Digest is a hash of the data in the text. It leaves out Twofold's own wording and the templates' hints,
	// such as which checks will run, so that a new release or a new setting does not make a question another one.
	Digest string
}

// Render makes the prompt.
func Render[D Data](data D) Prompt {
	name := strings.ToLower(strings.TrimPrefix(fmt.Sprintf("%T", data), "prompt.")) + ".md"
	hash := sha256.New()
	hashing := template.Must(templates().Clone()).Funcs(template.FuncMap{"fence": func(name, content string) string {
		_, _ = io.WriteString(hash, Readable(content))
		_, _ = hash.Write([]byte{0})
		return fence(name, content)
	}})
	var rendered strings.Builder
	if err := hashing.ExecuteTemplate(&rendered, name, data); err != nil {
		panic(err) // The templates are embedded, and a test renders each.
	}
	valid := strings.ReplaceAll(strings.ToValidUTF8(rendered.String(), "\uFFFD"), "\x00", "\uFFFD")
	return Prompt{Text: valid, Digest: fmt.Sprintf("%x", hash.Sum(nil))}
}

// Readable drops what a prompt or the stored state would replace, so that a text is the same before and after either.
func Readable(s string) string {
	valid := strings.ToValidUTF8(s, "")
	return strings.ReplaceAll(strings.ReplaceAll(valid, "\uFFFD", ""), "\x00", "")
}

// GoOn is all that is said to a session that was cut off.
const GoOn = "You were cut off before you had answered. Your edits are still in the worktree, though your last step may not have finished, " +
	"and a person may have changed files since. Do not redo what is done. Finish the job as it was given to you, and end with its answer.\n"

// Again is added to a prompt whose answer could not be used.
func Again(problem error) string {
	return "\nAn earlier attempt at this call ended without a usable answer (" + text.Line(problem.Error(), 400) +
		"). Any files it changed are still changed. Finish the job, and end with exactly one JSON object that follows the schema.\n"
}

// fence marks content as data. The tag is made from the content's hash, so the content cannot close it,
// and it is the same for a whole team, which keeps their prompts cacheable.
func fence(name, content string) string {
	hash := sha256.New()
	_, _ = io.WriteString(hash, content)
	tag := fmt.Sprintf("data-%x", hash.Sum(nil)[:6])
	return "<" + tag + " name=" + fmt.Sprintf("%q", name) + ">\n" + strings.TrimRight(content, "\n") + "\n</" + tag + ">"
}
