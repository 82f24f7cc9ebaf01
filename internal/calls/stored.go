package calls

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"strings"

	"twofold/internal/config"
	"twofold/internal/prompt"
	"twofold/internal/protocol"
	"twofold/internal/run"
	"twofold/internal/store"
)

// slot is where a question's answer is stored, or will be.
type slot struct {
	key  string
	hash string
	// receipt is nil until this seat has answered this question.
	receipt *store.Receipt
}

// KeyFor names a question as it is put to its seat, for a caller that stores something of its own beside the answer.
func (c *Caller) KeyFor(q Question) (string, error) {
	found, err := c.slotFor(c.withRunInput(q))
	return found.key, err
}

func (c *Caller) withRunInput(q Question) Question {
	current := c.Journal.Run()
	q.Input.Task = current.Task()
	q.Input.Intent = current.Intent()
	q.Input.Base = string(current.Base())
	q.Input.Decisions = current.Decisions()
	q.Input.Revisions = current.Revisions()
	q.Input.Follows = current.Follows()
	return q
}

// slotFor prefers the question's own key. If that is another seat's or another question's, the hash is added to it,
// so that both answers are kept and each is counted under its own name.
func (c *Caller) slotFor(q Question) (slot, error) {
	key := q.Key
	current := c.Journal.Run()
	hash := hashOf(q, current.Config().Agents[q.Seat.Agent()])
	second := slot{key: key + "-" + hash[:8], hash: hash}
	receipt, err := c.Journal.CallDir(second.key).Receipt()
	if err != nil {
		return second, err
	}
	if receipt != nil && receipt.Question == hash {
		second.receipt = receipt
		return second, nil
	}

	first := slot{key: key, hash: hash}
	first.receipt, err = c.Journal.CallDir(key).Receipt()
	if err != nil {
		return first, err
	}
	record, began := current.Call(key)
	sameSeat := config.Seat(record.Agent) == q.Seat
	switch {
	case first.receipt == nil && (!began || sameSeat):
		return first, nil
	case first.receipt == nil:
		return second, nil
	case first.receipt.Question == hash:
		return first, nil
	case first.receipt.Question == "" && sameSeat && len(q.Input.Revisions) == 0 && firstReleaseAsked(c.Journal.CallDir(key), q):
		return first, nil
	}
	return second, nil
}

// hashOf covers who is asked and what about. Stored answers hold it, so what goes into it may never change for a question that exists.
func hashOf(q Question, program config.Agent) string {
	input, _ := json.Marshal(q.Input) // Plain data cannot fail.
	// A byte that is not UTF-8 is encoded one way before the state has been stored, and another way after.
	readable := prompt.Readable(strings.ReplaceAll(string(input), `\ufffd`, ""))
	hash := sha256.New()
	fmt.Fprintf(hash, "%q %q %q %q\n", q.Seat, program.Kind, program.Command, program.Args)
	fmt.Fprintf(hash, "%q %s %s\n%s", q.Role, q.Shared.Digest, q.Prompt.Digest, readable)
	return fmt.Sprintf("%x", hash.Sum(nil))
}

// countStored enters an answer that was stored just before Twofold died.
func (c *Caller) countStored(q Question, usage protocol.Usage) error {
	current := c.Journal.Run()
	record, began := current.Call(q.Key)
	if record.Answered {
		return nil
	}
	ended := run.CallEnded{Key: q.Key, Usage: usage, At: current.Driven()}
	if began {
		return c.record(ended)
	}
	return c.record(run.CallBegan{Key: q.Key, Label: q.Label, Role: q.Role, Seat: q.Seat, At: ended.At}, ended)
}
