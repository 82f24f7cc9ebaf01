package run

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"twofold/internal/issue"
	"twofold/internal/protocol"
)

// renumbering gives the issues and findings of an earlier run the ids of a new one.
type renumbering struct {
	issues   map[string]string
	findings int
}

// settled takes over the dismissed issues, and the fixed ones whose fix a standing finding objects to.
func (n *renumbering) settled(earlier []issue.Issue, standing []carried, since Edits) (kept []issue.Issue) {
	objectedTo := map[string]bool{}
	for _, one := range standing {
		for _, finding := range one.findings {
			objectedTo[linkOf(finding)] = true
		}
	}
	n.issues = map[string]string{}
	for _, one := range earlier {
		if one.Requested || !isDismissed(one) && (one.State != issue.Fixed || !objectedTo[one.ID]) {
			continue
		}
		one.Findings = n.group(one.Findings, 0)
		one.File = since.renamed(one.File)
		for i, finding := range one.Findings {
			one.Findings[i].File = since.renamed(finding.File)
		}
		n.issues[one.ID] = strconv.Itoa(len(kept) + 1)
		one.ID = n.issues[one.ID]
		one.Round = 0
		one.Tries = 0
		one.Edited = false
		kept = append(kept, one)
	}
	return kept
}

// group links one issue's findings so that triage finds them together again.
func (n *renumbering) group(findings []issue.Finding, round int) []issue.Finding {
	findings = slices.Clone(findings)
	ids := map[string]string{}
	lead := ""
	for _, finding := range findings {
		n.findings++
		ids[finding.ID] = fmt.Sprintf("f%d", n.findings)
		if lead == "" || n.issues[linkOf(finding)] != "" {
			lead = ids[finding.ID]
		}
	}
	for i, finding := range findings {
		findings[i].ID = ids[finding.ID]
		findings[i].CopyOf = ids[finding.CopyOf]
		findings[i].Round = round
		if finding.Verdict != nil {
			findings[i].Verdict = renamed(*finding.Verdict, findings[i].ID, cmp.Or(n.issues[linkOf(finding)], lead))
		}
		if finding.Reply != nil {
			findings[i].Reply = &protocol.Reply{ID: findings[i].ID, Stance: finding.Reply.Stance, Reason: finding.Reply.Reason}
		}
	}
	return findings
}

func renamed(verdict protocol.Verdict, id, sameAs string) *protocol.Verdict {
	verdict.ID = id
	verdict.SameAs = sameAs
	if sameAs == id {
		verdict.SameAs = ""
	}
	return &verdict
}

func linkOf(finding issue.Finding) string {
	if finding.Verdict == nil {
		return ""
	}
	return finding.Verdict.SameAs
}
