package report

import (
	"reflect"
	"regexp"
	"slices"
	"testing"
	"time"

	"twofold/internal/report/sample"
	"twofold/internal/result"
)

func TestHTMLIsSelfContained(t *testing.T) {
	got := written(t, HTML, sample.Disputed(), Details{Diff: sample.Diff})
	wantAll(t, got, "default-src 'none'", "prefers-color-scheme: dark", `style="margin-left:33.33%;width:30.00%"`, `<span class="del">-	return true`)
	// ZgotmplZ is what the template engine puts in place of a value that it refuses.
	wantNone(t, got, "<script", "<link", "src=", "href=", "url(", "@import", "http:", "https:", "ZgotmplZ")
}

func TestHostileTextAddsNoHTML(t *testing.T) {
	tags := func(words string) []string {
		return regexp.MustCompile(`<[^>]*>`).FindAllString(written(t, HTML, sample.Saying(words), Details{}), -1)
	}
	if got, want := tags(`</title></pre>"><script>alert(1)</script><img src=x>`), tags("harmless"); !slices.Equal(got, want) {
		t.Errorf("got %v\nwant %v", got, want)
	}
}

func TestTimelineShortensLongPauses(t *testing.T) {
	call := func(from time.Duration) result.Call {
		return result.Call{Started: sample.Start.Add(from), Ended: sample.Start.Add(from + 40*time.Second)}
	}
	bars := timeline(result.Result{Calls: []result.Call{call(9 * time.Hour), call(0), {Started: sample.Start}}})
	got := mapped(bars, func(b bar) [2]float64 { return [2]float64{b.Left, b.Width} })
	if !slices.Equal(got, [][2]float64{{0, 40}, {0, 0}, {60, 40}}) || bars[1].Time != "unfinished" {
		t.Errorf("got %+v", bars)
	}
}

func TestSplitDiffTellsHeadersFromContent(t *testing.T) {
	got := splitDiff("diff --git a/a b.sql b/a b.sql\n--- a/a b.sql\n+++ b/a b.sql\n@@ -1 +1 @@\n--- old\n+++ new\ndiff --git a/x b/y\nrename fr")
	want := []diffFile{
		{Name: "a b.sql", Added: 1, Removed: 1, Lines: []diffLine{{"hunk", "@@ -1 +1 @@"}, {"del", "--- old"}, {"add", "+++ new"}}},
		{Name: "a/x b/y", Lines: []diffLine{{"meta", "rename fr"}}},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}
