package store_test

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"twofold/internal/store"
)

func TestOnlyASecondTryWaitsForOtherChecks(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := store.Store{Dir: t.TempDir()}
		first, err := s.BeginCheck(t.Context())
		ok(t, err)
		impatient, stop := context.WithTimeout(t.Context(), time.Second)
		defer stop()
		if _, err := s.BeginCheckAlone(impatient); !errors.Is(err, context.DeadlineExceeded) {
			t.Fatalf("a second try beside a running check got %v", err)
		}
		first.End()

		alone, err := s.BeginCheckAlone(t.Context())
		ok(t, err)
		other, err := s.BeginCheck(t.Context())
		ok(t, err)
		other.End()
		if !alone.End() {
			t.Error("a check that began during a second try went unnoticed")
		}

		alone, err = s.BeginCheckAlone(t.Context())
		ok(t, err)
		if alone.End() {
			t.Error("a second try that was alone counts as shared")
		}
	})
}
