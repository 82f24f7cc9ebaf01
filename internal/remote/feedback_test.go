package remote

import (
	"strings"
	"testing"
)

func TestALogsExcerptEndsAtItsLastError(t *testing.T) {
	log := strings.Repeat("2026-01-02T03:04:05.678Z installing\n", 1000) +
		"2026-01-02T03:04:06.000Z \x1b[31mFAIL\x1b[0m TestSum\n##[error]exit code 1\n" + strings.Repeat("cleaning up\n", 1000)
	if got := excerptOf(log); !strings.HasSuffix(got, "installing\nFAIL TestSum\n##[error]exit code 1") || len(got) > maxJobLogBytes {
		t.Errorf("got %d bytes that end in %q", len(got), got[len(got)-80:])
	}
}

func TestWhatHasNoRoomIsNotTaken(t *testing.T) {
	var points []point
	for _, id := range []string{"1", "2", "3", "4"} {
		points = append(points, point{text: strings.Repeat("x", 20<<10), ids: []string{id}, thread: id})
	}
	if got := asFeedback(7, points); len(got.Taken) != 3 || len(got.Threads) != 3 || got.LeftOver != 1 {
		t.Errorf("it took %v and left %d", got.Taken, got.LeftOver)
	}
}
