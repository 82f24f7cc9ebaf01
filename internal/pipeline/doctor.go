package pipeline

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"twofold/internal/agent"
	"twofold/internal/calls"
	"twofold/internal/config"
	"twofold/internal/fault"
	"twofold/internal/git"
	"twofold/internal/run"
)

// Doctor looks at everything that a task run in dir would need. Outside a repository it looks at the rest.
func Doctor(ctx context.Context, dir, configFile string) ([]Exam, *Seating) {
	version, err := git.Version(ctx)
	exams := []Exam{examOf("git", "version", version, err)}
	p, outside := Open(ctx, dir, configFile)
	var settings config.Config
	if outside == nil {
		exams = append(exams, p.examineRepository(ctx, true)...)
		_, err = p.worktreeRoot()
		exams = append(exams, examOf("repository", "worktrees", "under "+p.StateHome, err))
		settings, err = p.settings()
	} else {
		exams = append(exams, examOf("repository", "checkout", "", outside))
		settings, err = config.Load(config.Sources{UserFile: p.UserFile, Explicit: configFile})
	}
	if err != nil {
		return append(exams, examOf("config", "file", "", err)), nil
	}
	anyTask, _ := run.OfTask(run.TaskOrder{}, "", "").After(run.Configured{Config: settings}) // A new run takes any settings.
	var repository agent.Repository
	if outside == nil {
		repository = p.checkout(ctx)
		anyTask, err = p.withCheckoutsProjects(ctx, anyTask)
		if err != nil {
			return append(exams, examOf("project", "checks", "", err)), nil
		}
		exams = append(exams, examineCommands(ctx, anyTask.PossibleCommands())...)
		exams = append(exams, p.examineForge(ctx, settings))
	}
	agents := agentsOf(settings)
	found := inspect(ctx, agents, needs(anyTask, agents), repository)
	return append(exams, examsOf(found)...), seating(ctx, settings, repository, found)
}

func examOf(subject, name, detail string, err error) Exam {
	if err != nil {
		return Exam{Subject: subject, Name: name, Problem: fault.From(err)}
	}
	return Exam{Subject: subject, Name: name, Detail: detail}
}

// examineRepository looks for what would make git fail after money has been spent.
func (p Project) examineRepository(ctx context.Context, commits bool) []Exam {
	filter, program, err := p.Repo.MissingFilter(ctx)
	if err == nil && filter != "" {
		err = fault.New(fault.Environment, fmt.Sprintf("this repository's files need the git filter %q, and %s is not installed", filter, program), "install "+program)
	}
	exams := []Exam{examOf("repository", "checkout", p.Repo.Path, err)}
	if tip, _ := p.Repo.Tip(ctx, "twofold"); tip != "" {
		exams = append(exams, examOf("repository", "branches", "",
			fault.New(fault.Environment, "the branch twofold keeps git from making the run's branch, twofold/RUN", "rename it: `git branch -m twofold NAME`")))
	}
	if !commits {
		return exams
	}
	if p.Repo.HasIdentity(ctx) {
		return append(exams, examOf("repository", "identity", "set", nil))
	}
	return append(exams, examOf("repository", "identity", "",
		fault.New(fault.Environment, "git does not know who you are, so nothing could be committed", "set `git config --global user.name` and `git config --global user.email`")))
}

// explain blames a failure of git on what is wrong with the repository, if anything is.
func (p Project) explain(ctx context.Context, err error) error {
	if fault.From(err).Kind == fault.Git {
		if problem := p.examineRepository(ctx, false)[0].Problem; problem != nil {
			return problem
		}
	}
	return err
}

// preflight is doctor's look at what the rest of one run needs. It returns what is worth saying as the run starts.
func (p Project) preflight(ctx context.Context, current run.Run, settings config.Config) (notes []string, err error) {
	if p.shared.isExamined {
		return p.shared.notes, nil
	}
	isTask := current.Subject() == run.Task
	agents := agentsOf(settings)
	needed := needs(current, agents)
	exams := slices.Concat(p.examineRepository(ctx, isTask), examsOf(inspect(ctx, agents, needed, calls.RepositoryOf(p.Repo, current.Trusted()))))
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	var messages, cures []string
	var kind fault.Kind
	for _, exam := range exams {
		switch exam.Name {
		case billingExam:
			notes = append(notes, fmt.Sprintf("%s will bill %s.", exam.Subject, exam.Detail))
		case agent.RulesCheck:
			notes = append(notes, fmt.Sprintf("%s %s.", exam.Subject, exam.Detail))
		}
		if exam.Problem != nil {
			kind = exam.Problem.Kind
			messages = append(messages, exam.Problem.Message)
			cures = append(cures, exam.Problem.Cure)
		}
	}
	if len(messages) > 0 {
		return nil, fault.New(kind, strings.Join(messages, "\n"), strings.Join(slices.Compact(cures), "\n"))
	}
	if note := oneVendor(agents, settings.Roles.Reviewers); note != "" {
		notes = append(notes, note)
	}
	return append(notes, caveats(current.Config(), agents, needed)...), nil
}
