package config

import "strings"

// Seat is AGENT or AGENT:MODEL.
type Seat string

// Agent is the part before the first colon.
func (s Seat) Agent() string {
	name, _, _ := strings.Cut(string(s), ":")
	return name
}

// Model is the part after the first colon; empty leaves the choice to the agent.
func (s Seat) Model() string {
	_, model, _ := strings.Cut(string(s), ":")
	return model
}
