package cli

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"twofold/internal/fault"
	"twofold/internal/pipeline"
	"twofold/internal/plan"
	"twofold/internal/run"
	"twofold/internal/text"
)

func (a *app) readTask(task *run.TaskOrder, args []string, file string) (err error) {
	task.Text = strings.Join(args, " ")
	switch {
	case file != "" && len(args) > 0:
		return fault.New(fault.Usage, "there are two tasks: one in words, and one in "+file, "give either TASK or -f FILE")
	case file != "":
		task.Text, err = a.readInput("task", file)
	case len(task.Text) > pipeline.MaxTaskBytes:
		return fault.New(fault.Usage, "the task is larger than the limit of "+text.Size(pipeline.MaxTaskBytes), longInputCure)
	}
	task.Text = strings.TrimSpace(text.Decode([]byte(task.Text)))
	return err
}

const longInputCure = "commit long material to the repository, and name its path in the task"

func (a *app) readInput(what, file string) (content string, err error) {
	if file == "-" {
		content, err = text.Read(a.terminal.In, pipeline.MaxTaskBytes)
	} else {
		content, err = text.ReadFile(a.path(file), pipeline.MaxTaskBytes)
	}
	cure := "name a text file that you can read"
	if _, tooLarge := errors.AsType[*text.TooLargeError](err); tooLarge {
		cure = longInputCure
	} else if err == nil && strings.Contains(content, "\x00") {
		err = errors.New("it is not text")
	} else if err == nil && strings.ContainsRune(content, utf8.RuneError) {
		a.remark(fmt.Sprintf("warning: some characters of %s cannot be read. If that matters, save it as UTF-8 and start again.", file))
	}
	if err != nil {
		return "", fault.New(fault.Usage, fmt.Sprintf("the %s in %s cannot be read: %v", what, file, err), cure)
	}
	return content, nil
}

func (a *app) readMessage(request *pipeline.ReviewRequest, file string) error {
	if file == "" {
		return nil
	}
	content, err := a.readInput("message", file)
	request.Message = strings.TrimSpace(text.Printable(content))
	return err
}

// readPlan also makes the plan the task, if no other was given.
func (a *app) readPlan(task *run.TaskOrder, file string) error {
	if file == "" {
		return nil
	}
	content, err := a.readInput("plan", file)
	content = strings.TrimSpace(content)
	switch {
	case err != nil:
		return err
	case content == "":
		return fault.New(fault.Usage, "the plan in "+file+" is empty", "write the plan, or leave out --plan")
	case content[0] != '{' && !strings.EqualFold(filepath.Ext(file), ".json"):
		task.Document = content + "\n"
		if task.Text == "" {
			task.Text = content
		}
		return nil
	}
	given, err := plan.FromJSON(content)
	task.Subtasks = given.Subtasks
	if err != nil {
		return fault.New(fault.Usage, fmt.Sprintf("the plan in %s cannot be used: %v", file, err),
			`write it as {"subtasks": [{"id", "description", "files_to_create": [], "files_to_modify": [], "depends_on": []}]}, or as Markdown`)
	}
	if task.Text == "" {
		task.Text = "Carry out the plan in " + filepath.Base(file)
		for _, subtask := range task.Subtasks {
			task.Text += "\n\n" + subtask.Description
		}
	}
	return nil
}
