// Package rules gathers the instructions that Claude Code and Codex would load for a job, since Twofold turns their own loading off.
package rules

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"

	"twofold/internal/git"
)

// Document is one file of instructions.
type Document struct {
	Path string
	Text string
	// ImportedBy is empty for a file that was found by its name.
	ImportedBy string
}

// Rules is what agents are told for one job.
type Rules struct {
	// General has the user's first, then the repository's from the root down.
	General []Document
	// Review is REVIEW.md, with what it imports.
	Review []Document
	// Unsent names the files that may apply, and had no room.
	Unsent []string
	// Warnings tell the user what was cut or passed over. One cause always has the same words.
	Warnings []string
}

// Source says where the rules are. An empty home is not searched.
type Source struct {
	// Checkout is the user's own, never a worktree: agents write those.
	Checkout git.Dir
	// Trusted, if set, is the commit that stands in for the checkout's files.
	Trusted    git.ID
	Home       string
	ClaudeHome string
	CodexHome  string
	GeminiHome string
}

// SourceFor gives the places that the agent CLIs use for this user and checkout.
func SourceFor(checkout git.Dir) Source {
	source := Source{Checkout: checkout, ClaudeHome: os.Getenv("CLAUDE_CONFIG_DIR"), CodexHome: os.Getenv("CODEX_HOME")}
	home, err := os.UserHomeDir()
	if err == nil {
		source.Home = home
		source.ClaudeHome = cmp.Or(source.ClaudeHome, filepath.Join(home, ".claude"))
		source.CodexHome = cmp.Or(source.CodexHome, filepath.Join(home, ".codex"))
		source.GeminiHome = filepath.Join(cmp.Or(os.Getenv("GEMINI_CLI_HOME"), home), ".gemini")
	}
	return source
}

// Load gathers the rules for a job that touches these files. With no files, any rule may apply.
func Load(ctx context.Context, from Source, touched []string) Rules {
	job := jobOn(touched)
	checkout := view{root: from.Checkout.Path, home: from.Home, repository: newCheckout(ctx, from.Checkout)}
	files := checkout
	problems := &problems{}
	if from.Trusted != "" {
		files.repository = newCommit(ctx, from.Checkout, from.Trusted)
	}
	found := find(files, from, job, problems)
	reader := newReader(files, problems)
	certain, possible := reader.readAll(found, job)
	review := reader.read(candidate{path: files.inRepository(reviewFile)})

	if from.Trusted != "" {
		reader.noteUntrusted(checkout, from, job)
	}
	reader.noteAboveRepository()

	certain = cutToFit(certain, problems)
	possible, unsent := takeWhatFits(possible, maxAllBytes-sizeOf(certain), problems)
	review = cutToFit(review, problems)
	return Rules{General: slices.Concat(certain, possible), Review: review, Unsent: unsent, Warnings: problems.warnings(reader.visited)}
}
