package schedule

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"

	"pgregory.net/rapid"
)

func TestValidateNamesEveryProblem(t *testing.T) {
	err := Run(t.Context(), []Item{
		{ID: "a", After: []string{"b"}}, {ID: "b", After: []string{"c"}}, {ID: "c", After: []string{"b", "x"}},
		{ID: "a"}, {ID: "self", After: []string{"self"}},
	}, 1, nil)
	for _, want := range []string{`"a" is used more than once`, `"c" depends on "x"`, "cycle: b -> c -> b", "cycle: self -> self"} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q in %v", want, err)
		}
	}
}

func TestLongestChainStartsFirst(t *testing.T) {
	var order string
	items := []Item{{ID: "x"}, {ID: "c", After: []string{"b"}}, {ID: "b", After: []string{"a"}}, {ID: "a"}}
	err := Run(t.Context(), items, 0, func(_ context.Context, id string) error { order += id; return nil })
	if err != nil || order != "abxc" {
		t.Errorf("got %s, %v", order, err)
	}
}

func TestCancellingStartsNothingMore(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	var order string
	err := Run(ctx, []Item{{ID: "a"}, {ID: "b"}}, 1, func(_ context.Context, id string) error { order += id; cancel(); return nil })
	if !errors.Is(err, context.Canceled) || order != "a" {
		t.Errorf("got %s, %v", order, err)
	}
}

func drawGraph(t *rapid.T) []Item {
	items := make([]Item, rapid.IntRange(0, 14).Draw(t, "size"))
	for i := range items {
		items[i] = Item{ID: fmt.Sprint(i), Holds: rapid.SliceOfN(rapid.SampledFrom(strings.Fields("p q r s t")), 0, 2).Draw(t, "holds")}
		if i > 0 {
			for _, earlier := range rapid.SliceOfN(rapid.IntRange(0, i-1), 0, 3).Draw(t, "after") {
				items[i].After = append(items[i].After, fmt.Sprint(earlier))
			}
		}
	}
	return rapid.Permutation(items).Draw(t, "order")
}

// world lets a test end each piece of work when and how it likes.
type world struct {
	sync.Mutex
	starts  map[string]int
	running map[string]chan error
	ended   map[string]error
}

func (w *world) work(_ context.Context, id string) error {
	end := make(chan error)
	w.Lock()
	w.starts[id]++
	w.running[id] = end
	w.Unlock()
	return <-end
}

func (w *world) mayRun(item Item, items []Item) bool {
	for _, other := range items {
		err, ended := w.ended[other.ID]
		if slices.Contains(item.After, other.ID) && (!ended || err != nil) {
			return false
		}
		shares := slices.ContainsFunc(item.Holds, func(name string) bool { return slices.Contains(other.Holds, name) })
		if shares && other.ID != item.ID && w.running[other.ID] != nil {
			return false
		}
	}
	return true
}

// inspect is called at rest. It lists what runs, and every broken rule.
func (w *world) inspect(items []Item, jobs int) (running, broken []string) {
	for _, item := range items {
		switch isRunning := w.running[item.ID] != nil; {
		case isRunning && (!w.mayRun(item, items) || w.starts[item.ID] > 1 || len(w.running) > jobs):
			broken = append(broken, item.ID+" must not be running")
		case w.starts[item.ID] == 0 && w.mayRun(item, items) && len(w.running) < jobs:
			broken = append(broken, item.ID+" could have started")
		}
		if w.running[item.ID] != nil {
			running = append(running, item.ID)
		}
	}
	return running, broken
}

func TestRandomGraphsRunAsEarlyAsAllowedAndNoEarlier(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		items, jobs := drawGraph(rt), rapid.IntRange(1, 5).Draw(rt, "jobs")
		picks := rapid.SliceOfN(rapid.IntRange(0, 59), len(items), len(items)).Draw(rt, "who ends next")
		fails := rapid.SliceOfN(rapid.SampledFrom([]bool{false, false, false, true}), len(items), len(items)).Draw(rt, "fails")
		w := world{starts: map[string]int{}, running: map[string]chan error{}, ended: map[string]error{}}
		var broken []string
		var failures []error
		var result error
		synctest.Test(t, func(t *testing.T) {
			go func() { result = Run(t.Context(), items, jobs, w.work) }()
			for step := 0; ; step++ {
				synctest.Wait()
				running, more := w.inspect(items, jobs)
				if broken = append(broken, more...); len(running) == 0 {
					return
				}
				id := running[picks[step]%len(running)]
				var err error
				if fails[step] {
					err = errors.New(id + " failed")
					failures = append(failures, err)
				}
				end := w.running[id]
				delete(w.running, id)
				w.ended[id] = err
				end <- err
			}
		})
		lost := slices.ContainsFunc(failures, func(err error) bool { return !errors.Is(result, err) })
		if broken != nil || lost || (result == nil) != (failures == nil) {
			rt.Fatalf("broken: %q; failures %v; result %v", broken, failures, result)
		}
	})
}
