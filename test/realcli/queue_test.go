//go:build clis

package realcli

import (
	"testing"

	"twofold/internal/fault"
	"twofold/internal/result"
	"twofold/internal/testkit/modelserver"
)

func TestAnEmptyAccountStopsAQueueAtOnce(t *testing.T) {
	s := newStage(t, nil, func(*modelserver.Request) modelserver.Reply {
		return modelserver.HTTPError(400, "invalid_request_error", "Your credit balance is too low to access the Anthropic API.")
	})
	runs := s.Queue(result.Failed.ExitCode(), append(s.TaskFiles(5), "--planner", "never", "--parallel", "1")...)

	for i, one := range runs {
		wasStarted := one.ID != ""
		if one.Error == nil || one.Error.Kind != fault.Billing || wasStarted != (i == 0) {
			t.Errorf("task %d has the run %q and the error %+v", i, one.ID, one.Error)
		}
	}
	if requests := len(s.server.Requests()); len(runs) != 5 || requests != 1 {
		t.Errorf("%d results after %d requests", len(runs), requests)
	}
}
