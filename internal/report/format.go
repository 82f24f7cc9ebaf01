// Package report tells a run's result to people and to programs. In every format, what a model or
// a repository wrote stays text.
package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"twofold/internal/fault"
	"twofold/internal/result"
)

// Format is a way to write a result.
type Format string

// The formats.
const (
	Text     Format = "text"
	Markdown Format = "markdown"
	JSON     Format = "json"
	SARIF    Format = "sarif"
	HTML     Format = "html"
)

// Formats lists them all, the default first.
var Formats = []Format{Text, Markdown, JSON, SARIF, HTML}

// ParseFormat reads the value of --format.
func ParseFormat(name string) (Format, error) {
	if format := Format(strings.ToLower(name)); slices.Contains(Formats, format) {
		return format, nil
	}
	return "", unknownFormat(name)
}

func unknownFormat(name string) error {
	return fault.New(fault.Usage, fmt.Sprintf("there is no format %q", name), "use text, markdown, json, sarif or html")
}

// Details is what a report shows beside the result.
type Details struct {
	Diff string
	// DiffCut says that Diff is only the start of the change.
	DiffCut     bool
	ToolVersion string
}

// Write writes the whole run in one format.
func Write(w io.Writer, format Format, run result.Result, details Details) error {
	switch format {
	case Text:
		var page textPage
		tell(&page, run, details)
		return writeString(w, page.String())
	case Markdown:
		page := markdownPage{limit: jobSummaryLimit}
		tell(&page, run, details)
		return writeString(w, page.String())
	case JSON:
		return writeJSON(w, run)
	case SARIF:
		return writeJSON(w, sarifOf(run, details))
	case HTML:
		return writeHTML(w, run, details)
	}
	return unknownFormat(string(format))
}

func writeString(w io.Writer, s string) error {
	_, err := io.WriteString(w, s)
	return err
}
