package git

import (
	"context"
	"regexp"
	"strings"
	"sync"
)

// recollection keeps what git has said about objects, which never change. Its methods accept nil, and then keep nothing.
type recollection struct {
	mutex sync.Mutex
	kept  map[string]string
	bytes int
}

// maxKeptBytes bounds all that is kept.
const maxKeptBytes = 4 << 20

func newRecollection() *recollection { return &recollection{kept: map[string]string{}} }

func (r *recollection) recall(key string) (output string, isKept bool) {
	if r == nil {
		return "", false
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	output, isKept = r.kept[key]
	return output, isKept
}

func (r *recollection) keep(key, output string) {
	size := len(key) + len(output)
	if r == nil || size > maxKeptBytes {
		return
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.bytes+size > maxKeptBytes {
		// A run moves on to new commits, so the old answers make room.
		clear(r.kept)
		r.bytes = 0
	}
	r.kept[key] = output
	r.bytes += size
}

var wholeID = regexp.MustCompile(`\A[0-9a-f]{40}([0-9a-f]{24})?\z`)

// fieldsAbout is fields for a command that reads nothing but the objects. It runs once, unless one is given by a name such as HEAD.
func (d Dir) fieldsAbout(ctx context.Context, objects []ID, args ...string) ([]string, error) {
	for _, object := range objects {
		if !wholeID.MatchString(string(object)) {
			return d.fields(ctx, command(args...))
		}
	}
	key := strings.Join(args, "\x00")
	if output, isKept := d.recollection.recall(key); isKept {
		return splitNUL(output), ctx.Err()
	}
	output, _, err := d.do(ctx, command(args...))
	if err == nil {
		d.recollection.keep(key, output)
	}
	return splitNUL(output), err
}
