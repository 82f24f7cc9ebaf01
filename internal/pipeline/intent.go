package pipeline

import (
	"context"
	"slices"
	"strings"

	"twofold/internal/git"
	"twofold/internal/run"
	"twofold/internal/text"
)

// Commit messages are paid for in every reviewer's call. The newest are kept.
const (
	maxMessages        = 50
	maxMessageBytes    = 4 << 10
	maxAllMessageBytes = 16 << 10
)

// commitMessages gives those of a reviewed change, oldest first. tip is the user's own last commit in it.
func (p Project) commitMessages(ctx context.Context, order run.ReviewOrder, tip git.ID) (kept []string, err error) {
	if tip == "" || tip == order.Base {
		return nil, nil
	}
	messages, err := p.Repo.Messages(ctx, order.Base, tip, order.Paths, maxMessages)
	room := maxAllMessageBytes
	for _, message := range messages {
		message = text.Head(strings.TrimSpace(text.Printable(message)), maxMessageBytes)
		if len(message) > room {
			message = run.SubjectOf(message)
		}
		if message != "" {
			kept = append(kept, message)
			room -= len(message)
		}
	}
	slices.Reverse(kept)
	return kept, err
}
