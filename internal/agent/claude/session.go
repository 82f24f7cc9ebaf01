package claude

import (
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"twofold/internal/agent"
	"twofold/internal/agent/stream"
)

// sessionOf is the session that a request goes on with, or else a new one.
func sessionOf(request agent.Request, user userSettings) agent.SessionState {
	if request.ResumedID() != "" {
		return request.Session.SessionState
	}
	return agent.SessionState{ID: stream.NewUUID(), Home: user.dir}
}

// EndSession implements agent.SessionKeeper. Claude Code has no command for one session, but names each of its files after it.
func (a *Agent) EndSession(_ context.Context, session agent.SessionState) {
	if !stream.IsUUID(session.ID) || !filepath.IsAbs(session.Home) {
		return
	}
	for _, folders := range []string{"*", "projects/*"} {
		names, _ := fs.Glob(os.DirFS(session.Home), path.Join(folders, session.ID+"*")) // The pattern is valid.
		for _, name := range names {
			_ = os.RemoveAll(filepath.Join(session.Home, name))
			if folders != "*" {
				_ = os.Remove(filepath.Join(session.Home, path.Dir(name))) // The worktree's folder goes with its last session.
			}
		}
	}
}
