package deliver

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"twofold/internal/forge"
	"twofold/internal/report"
	"twofold/internal/run"
	"twofold/internal/text"
)

// findPull is empty if the run has yet to open one. One that was opened just before a kill is known by its body.
func (p publisher) findPull(ctx context.Context) (forge.Pull, error) {
	if number := p.pull().Number; number > 0 {
		return p.forge.Pull(ctx, number)
	}
	if p.pull().Pushed == "" {
		return forge.Pull{}, nil
	}
	pulls, err := p.forge.PullsFrom(ctx, p.head())
	for _, one := range slices.Backward(pulls) {
		if report.IsPullOf(p.run().ID(), one.Body) || one.State == forge.Open && one.Into == p.into {
			return one, err
		}
	}
	return forge.Pull{}, err
}

func (p publisher) head() forge.Head {
	return forge.Head{Repository: p.pull().From, Branch: p.run().Branch()}
}

// describe opens the pull request, or rewrites Twofold's part of its body. Its title, and a draft that a person made, stay.
func (p publisher) describe(ctx context.Context, opened forge.Pull) (err error) {
	story := p.run().AsDelivered()
	isForced := p.run().Delivery().ForcedPast != ""
	if opened.Number == 0 {
		words := forge.PullText{Title: p.title(report.PullTitle(story)), Body: report.PullBody(story, p.template(ctx)), IsDraft: isForced}
		opened, err = p.forge.OpenPull(ctx, p.head(), p.into, words)
	} else {
		words := opened.PullText
		words.Body = report.UpdatedPullBody(story, opened.Body)
		words.IsDraft = isForced || opened.IsDraft && !p.pull().IsForcedDraft
		if words != opened.PullText {
			err = p.forge.EditPull(ctx, opened, words)
		}
	}
	if err != nil {
		return err
	}
	return p.Journal.Apply(run.PullWritten{Number: opened.Number, URL: opened.URL})
}

// title has the prefix of the run's commits, since a squash makes it a commit's subject.
func (p publisher) title(headline string) string {
	prefix := p.run().Config().CommitPrefix
	return prefix + strings.TrimPrefix(headline, prefix)
}

// templateFolders are where forges look for a template, in order.
var templateFolders = []string{".forgejo", ".gitea", ".github", ".", "docs"}

// template is the base's, or empty. One that cannot be read is no reason to hold a change back.
func (p publisher) template(ctx context.Context) string {
	base := p.run().Base()
	files, _ := p.Repo.FilesIn(ctx, base, templateFolders)
	for _, folder := range templateFolders {
		for _, file := range files {
			name := strings.ToLower(path.Base(file.Path))
			if path.Dir(file.Path) == folder && slices.Contains([]string{"", ".md", ".txt"}, path.Ext(name)) && strings.TrimSuffix(name, path.Ext(name)) == "pull_request_template" {
				raw, _ := p.Repo.ReadFile(ctx, base, file.Path)
				return text.Decode(raw)
			}
		}
	}
	return ""
}

// setStatus needs write access to the project, which someone with a fork lacks. The body has the verdict too.
func (p publisher) setStatus(ctx context.Context) error {
	story := p.run().AsDelivered()
	status := forge.Status{Passed: p.run().Delivery().ForcedPast == "", Description: report.StatusLine(story), URL: p.pull().URL}
	err := p.forge.SetStatus(ctx, p.main.Head(), status)
	if forge.Is(err, forge.Forbidden, forge.NotFound) {
		p.Journal.WarnUntil(run.WhenReopened, fmt.Sprintf("No commit status was set, since you may not set one in %s.", p.pull().Address.Repository))
		return nil
	}
	return err
}

// answer replies to what each revision has taken, unless that reply is there.
func (p publisher) answer(ctx context.Context) error {
	pull := p.pull()
	if len(pull.Owed) == 0 {
		return nil
	}
	threads, conversation, err := readTalk(ctx, p.forge, pull.Number)
	if err != nil {
		return err
	}
	for _, owed := range pull.Owed {
		marker := forge.Marker(fmt.Sprintf("reply:%s:%d", p.run().ID(), owed.Revision))
		body := marker.On(report.RevisionReply(string(p.main.Head()), p.main.Head() != owed.Since, p.run().AccountOf(owed.Revision)))
		for _, thread := range threads {
			if err == nil && slices.Contains(owed.Threads, thread.ID) && !isMarked(thread.Comments, marker) {
				err = p.forge.Reply(ctx, pull.Number, thread, body)
			}
		}
		if err == nil && owed.Conversation && !isMarked(conversation, marker) {
			err = p.forge.PostComment(ctx, pull.Number, body)
		}
	}
	return err
}

func isMarked(comments []forge.Comment, marker forge.Marker) bool {
	return slices.ContainsFunc(comments, func(one forge.Comment) bool { return forge.MarkerOf(one.Body) == marker })
}
