package workspace

import (
	"context"
	"os"
	"sync"

	"twofold/internal/message"
	"twofold/internal/project"
)

// knownStyle holds the project's style once it has been found out.
type knownStyle struct {
	mutex sync.Mutex
	style *message.Style
}

// messageStyle is how the commits that enter the user's history are to be written.
func (s *Set) messageStyle(ctx context.Context) (message.Style, error) {
	s.known.mutex.Lock()
	defer s.known.mutex.Unlock()
	if s.known.style != nil {
		return *s.known.style, nil
	}
	style := message.Style{Prefix: s.Journal.Run().Config().CommitPrefix}
	var err error
	style.Conventional, err = s.isConventional(ctx)
	if err != nil {
		return style, err
	}
	style.SignOff, err = s.signOff(ctx)
	if err != nil {
		return style, err
	}
	s.known.style = &style
	return style, nil
}

func (s *Set) isConventional(ctx context.Context) (bool, error) {
	if project.UsesCommitlint(os.DirFS(s.Repo.Path)) {
		return true, nil
	}
	recent, err := s.Repo.Subjects(ctx, s.Journal.Run().Base(), message.StyleHistory)
	return message.MostlyConventional(recent), err
}

// signOff is empty if commits are not to be signed off.
func (s *Set) signOff(ctx context.Context) (string, error) {
	wanted := s.Journal.Run().Config().Signoff
	if wanted == nil {
		byGit, err := s.Repo.SignsOff(ctx)
		if err != nil {
			return "", err
		}
		wanted = &byGit
	}
	if !*wanted {
		return "", nil
	}
	return s.Repo.Committer(ctx)
}
