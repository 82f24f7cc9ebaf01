package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"twofold/internal/config"
	"twofold/internal/safefile"
)

// setup is all that stored results depend on, by name. Results of two setups are never mixed.
type setup map[string]string

func setupOfReviews(settings config.Config, reviewFlags []string, binary []byte) setup {
	s := setup{"binary": digest(binary), "review flags": fmt.Sprintf("%q", reviewFlags)}
	s.addSeat("first reviewer", settings.Roles.Reviewers[0], settings)
	s.addSeat("second reviewer", settings.Roles.Reviewers[1], settings)
	// Defaults are left out, so that a release with a new key still accepts an older folder.
	defaults := byKey(config.Default())
	for key, value := range byKey(settings) {
		if string(value) != string(defaults[key]) && !slices.Contains(keysThatMayChange, key) {
			s["setting "+key] = string(value)
		}
	}
	return s
}

// keysThatMayChange do not alter what a review finds. Of roles and agents, only the reviewers' seats do.
var keysThatMayChange = []string{"roles", "agents", "budget", "call_timeout", "check_timeout", "jobs", "notify"}

func byKey(settings config.Config) map[string]json.RawMessage {
	var values map[string]json.RawMessage
	encoded, _ := json.Marshal(settings) // Plain data cannot fail, either way.
	_ = json.Unmarshal(encoded, &values)
	return values
}

func setupOfJudge(seat config.Seat, settings config.Config) setup {
	s := setup{}
	s.addSeat("judge", seat, settings)
	return s
}

func (s setup) addSeat(name string, seat config.Seat, settings config.Config) {
	program, _ := json.Marshal(settings.Agents[seat.Agent()]) // Plain data, without env and its keys.
	s[name] = fmt.Sprintf("%s %s", seat, program)
}

// claim stores the setup in file, or refuses with cure if another is there.
func (s setup) claim(file, cure string) error {
	content, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		if err := os.MkdirAll(filepath.Dir(file), safefile.DirMode); err != nil {
			return err
		}
		return safefile.Write(file, encode(s))
	}
	if err != nil {
		return err
	}
	var stored setup
	if err := json.Unmarshal(content, &stored); err != nil {
		return usageError(file+" is damaged: "+err.Error(), "delete it if you are sure that the setup is the same, or give -out a new folder")
	}
	difference := s.differenceFrom(stored)
	if difference == "" {
		return nil
	}
	return usageError(filepath.Dir(file)+" was made with another setup:"+difference, cure)
}

func (s setup) differenceFrom(stored setup) (lines string) {
	both := maps.Clone(s)
	maps.Copy(both, stored)
	for _, name := range slices.Sorted(maps.Keys(both)) {
		if s[name] != stored[name] {
			lines += fmt.Sprintf("\n    %s: was %s, is now %s", name, cmp.Or(stored[name], "the default"), cmp.Or(s[name], "the default"))
		}
	}
	return lines
}
