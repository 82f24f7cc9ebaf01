package report

import (
	"crypto/sha256"
	"fmt"
	"net/url"
	"path"
	"path/filepath"
	"strings"

	"twofold/internal/issue"
	"twofold/internal/protocol"
	"twofold/internal/report/phrase"
	"twofold/internal/result"
	"twofold/internal/text"
)

// reviewRule is the only one. GitHub knows an alert by its rule, and an issue's title, area and severity can differ in the next review.
var reviewRule = sarifRule{
	ID:               "twofold/review",
	ShortDescription: sarifMessage{"Issue found in cross-review"},
	FullDescription:  sarifMessage{"Two models reviewed the change and examined each other's findings. This issue still stands."},
	Help:             sarifMessage{"The alert's message has the evidence, each side's position and the fix."},
}

func sarifOf(run result.Result, details Details) sarifLog {
	analysis := sarifRun{Invocations: []sarifInvocation{invocationOf(run)}, Results: []sarifResult{}}
	driver := sarifDriver{Name: "Twofold", Version: details.ToolVersion, Rules: []sarifRule{reviewRule}}
	seen := map[string]int{}
	for _, raised := range inState(run.Issues, issue.NeedsDecision, issue.Open, issue.FixUnreviewed, issue.Deferred, issue.Informational) {
		sum := sha256.Sum256([]byte(issue.Fingerprint(raised.Finding)))
		hash := fmt.Sprintf("%x", sum[:8])
		seen[hash]++
		analysis.Results = append(analysis.Results, sarifResult{
			RuleID: reviewRule.ID, Level: levelOf(raised.Severity), Message: plainMessage(alertText(raised)),
			Locations: []sarifLocation{locationOf(raised.Finding)},
			// GitHub's own key, primaryLocationLineHash, is left for its uploader to compute.
			PartialFingerprints: map[string]string{"twofoldIssue/v1": fmt.Sprintf("%s:%d", hash, seen[hash])},
			Properties:          map[string]string{"issue": raised.ID, "severity": string(raised.Severity), "state": string(raised.State)},
		})
	}
	analysis.Tool.Driver = driver
	return sarifLog{Schema: "https://json.schemastore.org/sarif-2.1.0.json", Version: "2.1.0", Runs: []sarifRun{analysis}}
}

// invocationOf keeps a run that stopped early from reading as one that found nothing.
func invocationOf(run result.Result) sarifInvocation {
	var invocation sarifInvocation
	notify := func(level, message string) {
		invocation.Notifications = append(invocation.Notifications, sarifNotification{level, plainMessage(message)})
	}
	switch run.Outcome {
	case result.Clean, result.Findings, result.NeedsDecision, result.NoSkill, result.MaxRounds, result.MergeConflict:
		invocation.ExecutionSuccessful = true
	default:
		notify("error", phrase.Join(": ", string(run.Outcome), run.Reason))
	}
	if run.Error != nil {
		notify("error", phrase.Join("; ", run.Error.Message, run.Error.Cure))
	}
	for _, file := range notReviewed(run) {
		notify("warning", "Not reviewed: "+file)
	}
	return invocation
}

func levelOf(severity protocol.Severity) string {
	switch severity {
	case protocol.Critical, protocol.High:
		return "error"
	case protocol.Minor:
		return "note"
	}
	return "warning"
}

func alertText(i issue.Issue) string {
	detail, _ := unsaid(i)
	parts := []string{oneLine(i.Title), detail}
	for _, position := range i.Positions {
		parts = append(parts, phrase.Join(": ", phrase.Voice(position), position.Reason))
	}
	for _, other := range otherFindings(i) {
		parts = append(parts, other.name+": "+other.value)
	}
	if i.Proof != nil {
		parts = append(parts, phrase.Join(": ", phrase.Proof(*i.Proof), i.Proof.Summary))
	}
	parts = append(parts, prefixed("Fix: ", i.Fix), "State: "+phrase.Join(": ", string(i.State), i.Note))
	return phrase.Join("\n\n", parts...)
}

// locationOf always gives a path and a line, since GitHub refuses a result without them.
// A finding with no file inside the repository is placed at its root.
func locationOf(f protocol.Finding) (location sarifLocation) {
	uri, line := ".", 1
	if filepath.IsLocal(f.File) {
		segments := mapped(strings.Split(path.Clean(f.File), "/"), url.PathEscape)
		// A colon could make the start of the path read as a scheme.
		uri, line = strings.ReplaceAll(strings.Join(segments, "/"), ":", "%3A"), max(f.Line, 1)
	}
	location.Physical.Artifact.URI, location.Physical.Artifact.URIBaseID = uri, "%SRCROOT%"
	location.Physical.Region.StartLine = line
	return location
}

// Even in SARIF's plain text, brackets make links and braces make placeholders.
var sarifEscapes = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "{", "{{", "}", "}}")

func plainMessage(s string) sarifMessage {
	return sarifMessage{Text: sarifEscapes.Replace(text.Printable(s))}
}
