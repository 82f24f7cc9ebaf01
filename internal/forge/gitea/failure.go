package gitea

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"unicode"

	"twofold/internal/forge"
)

const maxMessageLetters = 500

// explain gives the cause and the cure of a try that has failed, with an answer or with err.
func (c *client) explain(asked request, got answer, err error) *forge.Error {
	path, _, _ := strings.Cut(asked.path, "?")
	if err != nil {
		if wrapper, isWrapped := errors.AsType[*url.Error](err); isWrapped {
			err = wrapper.Err
		}
		message := fmt.Sprintf("%s gave no answer to %s %s: %v", c.address.Host(), asked.method, path, err)
		return c.fail(forge.Unavailable, message, "check that "+c.address.Site+" can be reached, then try again")
	}
	cause, cure := c.diagnose(got.status)
	message := fmt.Sprintf("%s answered %s %s with %d: %s", c.address.Host(), asked.method, path, got.status, c.serverMessage(got))
	return c.fail(cause, message, cure)
}

func (c *client) diagnose(status int) (cause forge.Cause, cure string) {
	repository := string(c.address.Repository)
	switch {
	case status == http.StatusUnauthorized, status == http.StatusForbidden && c.token == "":
		return forge.NoLogin, c.loginCure()
	case status == http.StatusForbidden:
		return forge.Forbidden, "check that your account may do that in " + repository + ", and that GITEA_TOKEN has the scopes " + scopes
	case status == http.StatusNotFound:
		return forge.NotFound, "check the name or number, and that GITEA_TOKEN is set to a token that can read " + repository
	case status == http.StatusTooManyRequests:
		return forge.Limited, "wait until the server's rate limit has passed, then try again"
	case status >= http.StatusInternalServerError:
		return forge.Unavailable, "try again when " + c.address.Site + " is working"
	case status >= http.StatusBadRequest:
		return forge.Rejected, "mend what the message names, then try again"
	default:
		return forge.Rejected, "point the remote at the repository's present address, with git remote set-url"
	}
}

// serverMessage is one short line. A proxy's page of HTML is left out.
func (c *client) serverMessage(got answer) string {
	var said struct {
		Message string   `json:"message"`
		Errors  []string `json:"errors"`
	}
	_ = json.Unmarshal(got.body, &said)
	message := strings.Join(append([]string{said.Message}, said.Errors...), " ")
	if place := got.header.Get("Location"); place != "" {
		withoutQuery, _, _ := strings.Cut(place, "?")
		message = "moved to " + withoutQuery
	}
	// The token goes first, since cutting could leave a part of it that is no longer recognized.
	words := strings.FieldsFunc(c.withoutToken(message), func(letter rune) bool { return unicode.IsSpace(letter) || unicode.IsControl(letter) })
	return cmp.Or(cut(strings.Join(words, " "), maxMessageLetters), http.StatusText(got.status))
}

const scopes = "write:repository, write:issue, read:user and read:organization"

func (c *client) loginCure() string {
	return "set GITEA_TOKEN to a token from " + c.address.Site + "/user/settings/applications, with the scopes " + scopes
}

func (c *client) noToken() *forge.Error {
	return c.fail(forge.NoLogin, "there is no token for "+c.address.Host(), c.loginCure())
}

func (c *client) fail(cause forge.Cause, message, cure string) *forge.Error {
	return forge.Fail(cause, c.withoutToken(message), cure)
}

// withoutToken is needed because a server may quote a token that it refuses.
func (c *client) withoutToken(text string) string {
	if c.token == "" {
		return text
	}
	return strings.ReplaceAll(text, c.token, "[token]")
}

func cut(text string, maxLetters int) string {
	letters := []rune(text)
	if len(letters) <= maxLetters {
		return text
	}
	return string(letters[:maxLetters-1]) + "…"
}
