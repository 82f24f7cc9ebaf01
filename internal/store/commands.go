package store

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"twofold/internal/safefile"
)

const commandFile = "command.json"

// Command is one run of a check, or of a setup or relock command.
type Command struct {
	Key     string    `json:"key"`
	Label   string    `json:"label"`
	Started time.Time `json:"started"`
	// Ended is zero while it runs, or if Twofold died during it.
	Ended   time.Time `json:"ended,omitzero"`
	Failure string    `json:"failure,omitempty"`
}

// CommandDir holds the output of the command with this key.
func (s Store) CommandDir(id, key string) CallDir {
	return CallDir(filepath.Join(s.commandsDir(id), key))
}

func (s Store) commandsDir(id string) string { return filepath.Join(s.RunDir(id), "commands") }

// Commands lists a run's, oldest first. One whose record is damaged is passed over.
func (s Store) Commands(id string) (commands []Command) {
	entries, _ := os.ReadDir(s.commandsDir(id))
	for _, entry := range entries {
		var command Command
		raw, _ := os.ReadFile(s.CommandDir(id, entry.Name()).File(commandFile))
		if json.Unmarshal(raw, &command) == nil {
			command.Key = entry.Name()
			commands = append(commands, command)
		}
	}
	slices.SortFunc(commands, func(a, b Command) int { return a.Started.Compare(b.Started) })
	return commands
}

// LogCommand stores a command's output as it comes. The run does not depend on it, so a failed write is no failure.
func (o *Owner) LogCommand(kind, label string) (output io.Writer, end func(failure string)) {
	command := Command{Key: o.newCommandKey(kind), Label: label, Started: time.Now()}
	dir := o.store.CommandDir(o.id, command.Key)
	save := func() {
		encoded, _ := json.Marshal(command)
		_ = os.WriteFile(dir.File(commandFile), encoded, safefile.FileMode)
	}
	save()
	log, _ := dir.openLog()
	return log, func(failure string) {
		log.Close()
		command.Ended = time.Now()
		command.Failure = failure
		save()
	}
}

// newCommandKey makes the key's directory.
func (o *Owner) newCommandKey(kind string) string {
	o.numbering.Lock()
	defer o.numbering.Unlock()
	earlier, _ := os.ReadDir(o.store.commandsDir(o.id))
	key := fmt.Sprintf("%s-%d", kind, len(earlier)+1)
	_ = os.MkdirAll(string(o.store.CommandDir(o.id, key)), safefile.DirMode)
	return key
}
