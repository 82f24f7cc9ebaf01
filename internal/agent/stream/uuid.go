package stream

import (
	"crypto/rand"
	"fmt"
	"regexp"
)

// NewUUID is of version 4.
func NewUUID() string {
	var b [16]byte
	_, _ = rand.Read(b[:]) // It never fails.
	b[6] = b[6]&0x0f | 0x40
	b[8] = b[8]&0x3f | 0x80
	return fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:])
}

var uuidPattern = regexp.MustCompile(`^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`)

// IsUUID says that a stored id can name only one session.
func IsUUID(id string) bool { return uuidPattern.MatchString(id) }
