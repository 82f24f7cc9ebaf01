package codex

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"twofold/internal/safefile"
)

// Of the call's scratch directory, commands may write only tempDir.
func (c *call) tempDir() string    { return filepath.Join(c.Scratch, "tmp") }
func (c *call) deniedDir() string  { return filepath.Join(c.Scratch, "denied") }
func (c *call) schemaFile() string { return filepath.Join(c.Scratch, "schema.json") }
func (c *call) answerFile() string { return filepath.Join(c.Scratch, "answer.json") }
func (c *call) roleFile(i int) string {
	return filepath.Join(c.Scratch, fmt.Sprintf("role-%d.toml", i))
}

func (c *call) writeFiles() error {
	err := errors.Join(
		os.MkdirAll(c.tempDir(), safefile.DirMode), os.MkdirAll(c.deniedDir(), safefile.DirMode),
		os.WriteFile(c.schemaFile(), c.StrictSchema(), safefile.FileMode))
	for i, role := range c.subAgents() {
		content := fmt.Sprintf("developer_instructions = %s\nmodel_reasoning_effort = %s\n", quote(role.Instructions), quote(c.effort()))
		err = errors.Join(err, os.WriteFile(c.roleFile(i), []byte(content), safefile.FileMode))
	}
	return err
}
