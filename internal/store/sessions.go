package store

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"

	"twofold/internal/agent"
	"twofold/internal/safefile"
)

const (
	sessionFile = "session.json"
	sessionDir  = "session"
)

// Session is a CLI's session for a call that has no answer yet.
type Session struct {
	agent.SessionState
	// Agent keeps it, and Question is the hash of what it was asked.
	Agent    string `json:"agent"`
	Question string `json:"question"`
	// HasBegun says that the model has responded, so that there is something to go on with.
	HasBegun bool `json:"has_begun,omitempty"`
}

// Session is empty if there is none, or its record is damaged.
func (d CallDir) Session() (session Session) {
	raw, err := os.ReadFile(d.File(sessionFile))
	if err != nil || json.Unmarshal(raw, &session) != nil {
		return Session{}
	}
	return session
}

// SaveSession replaces the record.
func (d CallDir) SaveSession(session Session) error {
	encoded, err := json.Marshal(session)
	if err != nil {
		return err
	}
	return safefile.Write(d.File(sessionFile), encoded)
}

// SessionDir is for the CLI's own files. It may not exist.
func (d CallDir) SessionDir() string { return d.File(sessionDir) }

// ForgetSession removes the record and those files.
func (d CallDir) ForgetSession() error {
	return errors.Join(os.RemoveAll(d.SessionDir()), os.RemoveAll(d.File(sessionFile)))
}

// CallDirs lists the directories of a run's calls, whatever its state says.
func (s Store) CallDirs(id string) (dirs []CallDir) {
	entries, _ := os.ReadDir(filepath.Join(s.RunDir(id), "calls")) // There may be none.
	for _, entry := range entries {
		dirs = append(dirs, s.CallDir(id, entry.Name()))
	}
	return dirs
}
