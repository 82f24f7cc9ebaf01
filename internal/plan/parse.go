package plan

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"twofold/internal/protocol"
	"twofold/internal/schedule"
)

// LineError is a fault of a plan's file. Line counts from 1.
type LineError struct {
	Line int
	Err  error
}

func (e *LineError) Error() string { return fmt.Sprintf("line %d: %v", e.Line, e.Err) }

var (
	headingLine = regexp.MustCompile(`^(#{2,3})(?:\s+(.*?))?\s*$`)
	listLine    = regexp.MustCompile(`(?i)^\s*[-*+]\s+(` + createsList + `|` + modifiesList + `|` + dependsList + `)\s*:(.*)$`)
	bullet      = regexp.MustCompile(`^[-*+](?:\s+|$)`)
	listedName  = regexp.MustCompile("^[\\s,]*(?:`([^`]+)`|(\"(?:[^\"\\\\]|\\\\.)*\")|([^,`\"]+))[\\s,]*")
)

func isMarkup(line string) bool { return headingLine.MatchString(line) || listLine.MatchString(line) }

// Parse reads a plan as ForApproval writes it, and checks it. Text that it has no place for is an error, and is never dropped.
func Parse(content string) (Plan, error) {
	p := parser{lines: map[string]subtaskLines{}}
	for line := range strings.SplitSeq(content, "\n") {
		p.number++
		if err := p.read(line); err != nil {
			return Plan{}, &LineError{Line: p.number, Err: err}
		}
	}
	if p.commentFrom > 0 {
		return Plan{}, &LineError{Line: p.commentFrom, Err: errors.New("this comment has no -->")}
	}
	return p.checked()
}

type parser struct {
	plan    Plan
	number  int
	section string
	// commentFrom is the line of the comment that is open.
	commentFrom int
	inSubtask   bool
	lines       map[string]subtaskLines
}

// subtaskLines are those of its heading and of its dependencies.
type subtaskLines struct{ heading, dependencies int }

func (p *parser) read(line string) error {
	words := strings.TrimSpace(line)
	heading := headingLine.FindStringSubmatch(line)
	switch {
	case p.commentFrom > 0 || !p.inSubtask && strings.HasPrefix(words, "<!--"):
		p.commentFrom = cmp.Or(p.commentFrom, p.number)
		if _, rest, isClosed := strings.Cut(words, "-->"); isClosed {
			p.commentFrom = 0
			return p.read(strings.TrimSpace(rest))
		}
	case heading != nil && heading[1] == "##":
		return p.beginSection(heading[2])
	case heading != nil:
		return p.beginSubtask(heading[2])
	case p.inSubtask:
		return p.readSubtask(line)
	case words == "" || p.section == "" && strings.HasPrefix(words, "# "):
	case p.section == assumptionsHeading:
		p.plan.Assumptions = withRemark(p.plan.Assumptions, line)
	case p.section == questionsHeading:
		p.plan.Questions = withRemark(p.plan.Questions, line)
	default:
		return fmt.Errorf("this text is in no subtask; put it under a `### ID` heading, or under `## %s`", assumptionsHeading)
	}
	return nil
}

func (p *parser) beginSection(title string) error {
	p.inSubtask = false
	for _, known := range []string{assumptionsHeading, questionsHeading, subtasksHeading} {
		if strings.EqualFold(title, known) {
			p.section = known
			return nil
		}
	}
	return fmt.Errorf("a plan has no section %q, only %s, %s and %s; a subtask begins with `### ID`", title, assumptionsHeading, questionsHeading, subtasksHeading)
}

func (p *parser) beginSubtask(id string) error {
	if earlier, isTaken := p.lines[id]; isTaken {
		return fmt.Errorf("the id %q is used on line %d too", id, earlier.heading)
	}
	p.inSubtask = true
	p.lines[id] = subtaskLines{heading: p.number}
	p.plan.Subtasks = append(p.plan.Subtasks, protocol.Subtask{ID: id})
	return nil
}

func (p *parser) readSubtask(line string) error {
	subtask := &p.plan.Subtasks[len(p.plan.Subtasks)-1]
	list := listLine.FindStringSubmatch(line)
	if list == nil {
		if isMarkup(strings.TrimLeft(line, `\`)) {
			line = line[1:]
		}
		subtask.Description += line + "\n"
		return nil
	}
	names, err := namesIn(list[2])
	switch {
	case strings.EqualFold(list[1], createsList):
		subtask.FilesToCreate = append(subtask.FilesToCreate, names...)
	case strings.EqualFold(list[1], modifiesList):
		subtask.FilesToModify = append(subtask.FilesToModify, names...)
	default:
		subtask.DependsOn = append(subtask.DependsOn, names...)
		p.lines[subtask.ID] = subtaskLines{heading: p.lines[subtask.ID].heading, dependencies: p.number}
	}
	return err
}

// namesIn reads names between commas, each bare or in backticks or quotes.
func namesIn(list string) (names []string, err error) {
	for rest := strings.TrimSpace(list); rest != ""; {
		found := listedName.FindStringSubmatch(rest)
		if found == nil {
			return nil, fmt.Errorf("%q is no list of names; separate them with commas, and close each backtick", strings.TrimSpace(list))
		}
		rest = rest[len(found[0]):]
		quoted, _ := strconv.Unquote(found[2])
		bare := strings.TrimSpace(found[3])
		if !strings.EqualFold(bare, emptyList) && !strings.EqualFold(bare, "none") {
			names = append(names, found[1]+quoted+bare)
		}
	}
	return names, nil
}

// withRemark begins a remark at a bullet. Any other line, such as an answer, goes on with the last.
func withRemark(remarks []string, line string) []string {
	words := strings.TrimSpace(bullet.ReplaceAllString(line, ""))
	switch {
	case words == "":
		return remarks
	case bullet.MatchString(line) || len(remarks) == 0:
		return append(remarks, words)
	}
	remarks[len(remarks)-1] += " " + words
	return remarks
}

// checked gives the first fault its line.
func (p *parser) checked() (Plan, error) {
	for _, subtask := range p.plan.Subtasks {
		if _, complaints := clean(subtask); len(complaints) > 0 {
			return Plan{}, &LineError{Line: p.lines[subtask.ID].heading, Err: fmt.Errorf("this subtask %s", complaints[0])}
		}
	}
	subtasks, err := Check(p.plan.Subtasks)
	if tangle, ok := errors.AsType[*schedule.DependencyError](err); ok {
		return Plan{}, &LineError{Line: p.lines[tangle.ID].dependencies, Err: tangle}
	}
	p.plan.Subtasks = subtasks
	return p.plan, err
}
