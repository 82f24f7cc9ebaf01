// Fakeagent is a command agent for tests. It follows the rules in $FAKE_DIR/agent.toml, and where none applies
// it is agreeable: it does the work, finds nothing, confirms everything and passes.
//
// Its one argument is its name. In $FAKE_DIR it appends a line to calls.log as each call begins and to
// answers.log as it ends, and keeps each request as requests/CALL.json and its prompt as requests/CALL.txt.
package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"twofold/internal/protocol"
)

func main() {
	code, err := serve(os.Args[1], os.Getenv("FAKE_DIR"))
	if err != nil {
		fmt.Fprintln(os.Stderr, "fakeagent:", err)
		code = 70
	}
	os.Exit(code)
}

func serve(name, dir string) (exitCode int, err error) {
	raw, err := io.ReadAll(os.Stdin)
	var request protocol.CommandRequest
	if err = errors.Join(err, json.Unmarshal(raw, &request)); err != nil {
		return 0, err
	}
	call := describe(name, request)
	kept := filepath.Join(dir, "requests", strings.NewReplacer(" ", "-", "/", "_").Replace(call))
	err = errors.Join(appendLine(filepath.Join(dir, "calls.log"), call), writeFile(kept+".json", string(raw)), writeFile(kept+".txt", request.Prompt))
	if err != nil {
		return 0, err
	}
	script, err := readScript(dir)
	if err != nil {
		return 0, err
	}
	rule := script.ruleFor(dir, name, request)
	time.Sleep(max(script.Sleep.Duration, rule.Sleep.Duration))
	if err := act(rule, request); err != nil || rule.Exit != 0 {
		return rule.Exit, err
	}
	answer, err := script.answer(rule, name, request)
	if err != nil {
		return 0, err
	}
	if _, err := os.Stdout.Write(answer); err != nil {
		return 0, err
	}
	return 0, appendLine(filepath.Join(dir, "answers.log"), call)
}

// describe names a call: "a review security 1", "b examine", "b examine proof", "a code ID", "a fix review+qa".
func describe(name string, request protocol.CommandRequest) string {
	words, input := []string{name, string(request.Role)}, request.Input
	switch request.Role {
	case protocol.RoleReview:
		words = append(words, string(input.Focus), fmt.Sprint(input.Round))
	case protocol.RoleCode:
		words = append(words, input.Subtask.ID)
	case protocol.RoleExamine:
		if input.Findings[0].Proof != nil {
			words = append(words, "proof")
		}
	case protocol.RoleFix:
		var reasons []string
		for _, reason := range input.Reasons {
			reasons = append(reasons, string(reason))
		}
		words = append(words, strings.Join(reasons, "+"))
	}
	return strings.Join(words, " ")
}

// act changes the directory as the rule says, or as an agent of this role would.
func act(rule rule, request protocol.CommandRequest) error {
	for name, content := range rule.Write {
		if err := writeFile(name, content); err != nil {
			return err
		}
	}
	if rule.Run != "" {
		shell := exec.Command("sh", "-c", rule.Run)
		shell.Env = append(os.Environ(), "FAKE_TASK="+request.Input.Task)
		shell.Stdout, shell.Stderr = os.Stderr, os.Stderr
		return shell.Run()
	}
	if rule.Write != nil || rule.Idle || rule.Exit != 0 || rule.Raw != nil || rule.Status == protocol.Blocked {
		return nil
	}
	return work(request)
}

// work is safe to repeat, as after a kill: it never adds a line twice.
func work(request protocol.CommandRequest) (err error) {
	switch input := request.Input; request.Role {
	case protocol.RoleCode:
		files := input.Subtask.Files()
		if len(files) == 0 {
			files = []string{input.Subtask.ID + ".go"}
		}
		for _, file := range files {
			err = errors.Join(err, addLine(file, "coded: "+input.Subtask.ID))
		}
	case protocol.RoleFix:
		for _, finding := range input.Findings {
			err = errors.Join(err, addLine(cmp.Or(finding.File, "revised.go"), strings.TrimSpace("fixed: "+finding.Title+" "+finding.Instruction)))
		}
	}
	return err
}

func addLine(path, line string) error {
	content, _ := os.ReadFile(path)
	if strings.Contains("\n"+string(content), "\n"+line+"\n") {
		return nil
	}
	return appendLine(path, line)
}

func appendLine(path, line string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return err
	}
	_, err = file.WriteString(line + "\n")
	return errors.Join(err, file.Close())
}

func writeFile(path, content string) error {
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(content), 0o666))
}
