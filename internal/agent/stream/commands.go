package stream

import "strings"

// Commands watches the shell commands of a call for a sandbox that cannot start.
// Both CLIs pass that to the model as a failed command, and let it answer blind.
type Commands struct {
	refusal string
	ran     bool
}

// Saw takes the outcome of one command.
func (c *Commands) Saw(failed bool, output string) {
	first, _, _ := strings.Cut(strings.TrimSpace(output), "\n")
	if failed && (strings.HasPrefix(first, "bwrap: ") || strings.HasPrefix(first, "sandbox-exec: ")) {
		c.refusal = strings.Clone(first)
	} else {
		c.ran = true
	}
}

// Refusal is the sandbox's complaint if it refused every command, and otherwise empty.
func (c *Commands) Refusal() string {
	if c.ran {
		return ""
	}
	return c.refusal
}
