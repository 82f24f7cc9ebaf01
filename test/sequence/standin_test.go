//go:build linux

package sequence

import (
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"strings"

	"twofold/internal/protocol"
)

// Under this name the test binary is every agent, the user's hook, and a line of setup and of the check.
// It only reports to the test, which makes the edits and gives the answer.
const standInName = "stand-in"

const socketVariable = "SEQUENCE_SOCKET"

// arrival is what a stand-in tells the test.
type arrival struct {
	// Name is "setup", "check", "hook" or an agent's.
	Name    string
	Dir     string
	Request protocol.CommandRequest
}

// response is what the test has the stand-in do.
type response struct {
	Output   []byte
	ExitCode int
}

func (a arrival) isAgent() bool { return a.Name == "a" || a.Name == "b" }

func (a arrival) seat() string { return strings.TrimSuffix(a.Name+":"+a.Request.Model, ":") }

// point names the place in the run, such as "check", "code left" or "review tests 2".
func (a arrival) point() string {
	input := a.Request.Input
	role := a.Request.Role
	switch {
	case !a.isAgent():
		return a.Name
	case role == protocol.RoleCode:
		return "code " + input.Subtask.ID
	case role == protocol.RoleReview:
		return fmt.Sprintf("review %s %d", input.Focus, input.Round)
	case role == protocol.RoleFix:
		return fmt.Sprint("fix ", input.Reasons)
	case len(input.Findings) > 0:
		return fmt.Sprintf("%s %q", role, input.Findings[0].Title)
	default:
		return string(role)
	}
}

func standIn(name string) (exitCode int) {
	socket := os.Getenv(socketVariable)
	if socket == "" {
		return 0 // The user is committing, or trying a fresh clone.
	}
	reply, err := report(socket, name)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	os.Stdout.Write(reply.Output)
	return reply.ExitCode
}

func report(socket, name string) (reply response, err error) {
	message := arrival{Name: name}
	message.Dir, err = os.Getwd()
	if message.isAgent() {
		err = errors.Join(err, json.NewDecoder(os.Stdin).Decode(&message.Request))
	}
	if err != nil {
		return reply, err
	}
	connection, err := net.Dial("unix", socket)
	if err != nil {
		return reply, err
	}
	defer connection.Close()
	err = json.NewEncoder(connection).Encode(message)
	if err != nil {
		return reply, err
	}
	err = json.NewDecoder(connection).Decode(&reply)
	return reply, err
}

// visitor is the test's end of a stand-in that waits for its response.
type visitor struct {
	arrival
	connection net.Conn
}

func (v visitor) release(reply response) {
	_ = json.NewEncoder(v.connection).Encode(reply) // Twofold may have ended it.
}

// admit passes on the stand-ins that connect, until the listener is closed.
// One that gets no response waits until done, so only Twofold can end it earlier.
func admit(listener net.Listener, visitors chan<- visitor, done <-chan struct{}) {
	for {
		connection, err := listener.Accept()
		if err != nil {
			return
		}
		go func() {
			defer connection.Close()
			next := visitor{connection: connection}
			err := json.NewDecoder(connection).Decode(&next.arrival)
			if err != nil {
				return
			}
			select {
			case visitors <- next:
				<-done
			case <-done:
			}
		}()
	}
}
