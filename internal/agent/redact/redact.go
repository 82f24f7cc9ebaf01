// Package redact blanks the values of secret-looking variables in what is logged or shown.
package redact

import (
	"bytes"
	"cmp"
	"encoding/json"
	"net/url"
	"slices"
	"strings"
)

// Blank stands in for a secret.
const Blank = "[redacted]"

// minSecretBytes keeps values such as "1" or "true" from blanking ordinary text.
const minSecretBytes = 8

// Redactor blanks a fixed set of secrets. It is safe for concurrent use.
type Redactor struct {
	// secrets has the longest first, so that one which holds another goes whole.
	secrets [][]byte
}

// New finds the secrets in an environment of NAME=value entries.
func New(env []string) *Redactor {
	var secrets []string
	for _, entry := range env {
		name, value, _ := strings.Cut(entry, "=")
		for _, secret := range secretsIn(strings.ToUpper(name), value) {
			secret = strings.TrimSpace(secret)
			if len(secret) >= minSecretBytes {
				secrets = append(secrets, secret, inJSON(secret))
			}
		}
	}
	slices.SortFunc(secrets, func(a, b string) int { return cmp.Or(len(b)-len(a), cmp.Compare(a, b)) })
	r := &Redactor{}
	for _, secret := range slices.Compact(secrets) {
		r.secrets = append(r.secrets, []byte(secret))
	}
	return r
}

func secretsIn(name, value string) (secrets []string) {
	if address, err := url.Parse(value); err == nil && address.User != nil {
		password, _ := address.User.Password()
		_, escaped, _ := strings.Cut(address.User.String(), ":")
		secrets = append(secrets, password, escaped)
	}
	if !LooksSecret(name) {
		return secrets
	}
	// Output is blanked line by line, and a header's value may show without its name or scheme.
	for line := range strings.Lines(value) {
		secrets = append(secrets, line)
		if strings.Contains(name, "HEADER") || strings.HasPrefix(line, "Bearer ") {
			secrets = append(secrets, line[strings.LastIndexAny(strings.TrimSpace(line), " :")+1:])
		}
	}
	return append(secrets, value)
}

// LooksSecret says whether a variable is named like a key or a password. The name must be in upper case.
func LooksSecret(name string) bool {
	words := strings.FieldsFunc(name, func(r rune) bool { return r == '_' || r == '-' })
	// These say where a secret is, or how many tokens there may be.
	if len(words) == 0 || slices.Contains([]string{"FILE", "PATH", "DIR", "SOCK", "TOKENS"}, words[len(words)-1]) || strings.HasPrefix(name, "GIT_CONFIG_KEY_") {
		return false
	}
	return slices.ContainsFunc(words, func(word string) bool {
		return slices.Contains([]string{"AUTH", "AUTHORIZATION", "PASS", "PAT", "COOKIE", "HEADERS", "KEYS"}, word) ||
			slices.ContainsFunc([]string{"KEY", "TOKEN", "SECRET", "SECRETS", "PASSWORD", "PASSWD", "PASSPHRASE", "CREDENTIAL", "CREDENTIALS"},
				func(ending string) bool { return strings.HasSuffix(word, ending) })
	})
}

// inJSON is a secret as it appears inside a JSON string.
func inJSON(secret string) string {
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(secret) // A string always encodes.
	return strings.TrimSuffix(quoted.String()[1:], "\"\n")
}

// Bytes returns b with its secrets blanked. It never changes b, and returns b itself if there are none.
func (r *Redactor) Bytes(b []byte) []byte {
	for _, secret := range r.secrets {
		if bytes.Contains(b, secret) {
			b = bytes.ReplaceAll(b, secret, []byte(Blank))
		}
	}
	return b
}

// String returns s with its secrets blanked.
func (r *Redactor) String(s string) string { return string(r.Bytes([]byte(s))) }
