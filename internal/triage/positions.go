package triage

import (
	"slices"

	"twofold/internal/issue"
	"twofold/internal/protocol"
)

// positions gives both sides' voices on a group of findings, the most severe of which comes first.
func positions(findings []issue.Finding, rules Rules) []issue.Position {
	severities := sideSeverities(findings)
	var voices []issue.Position
	for index, side := range issue.Sides {
		voice := voiceOf(side, findings)
		voice.Side = side
		voice.Agent = rules.Agents[index]
		if severities[index] != "" {
			voice.Severity = severities[index]
		}
		voices = append(voices, voice)
	}
	return voices
}

func voiceOf(side issue.Side, findings []issue.Finding) issue.Position {
	own := slices.IndexFunc(findings, func(f issue.Finding) bool { return f.Side == side })
	doubted := slices.IndexFunc(findings, func(f issue.Finding) bool { return f.Side != side && !confirmed(f) })
	if own < 0 {
		return examinerVoice(findings[max(doubted, 0)])
	}
	voice := raiserVoice(findings[own])
	if doubted >= 0 {
		// A side can stand by its own finding and still dispute the other's account of it.
		if doubt := examinerVoice(findings[doubted]); doubt.Reason != "" {
			voice.Reason += "\n\nOn the other side's finding (" + string(doubt.Stance) + "): " + doubt.Reason
		}
	}
	return voice
}

func raiserVoice(f issue.Finding) issue.Position {
	voice := issue.Position{Stance: issue.Raise, Severity: f.Severity, Fix: f.Fix, Reason: f.Detail}
	if f.Outside != "" {
		voice.Reason += "\n\nThis rests on knowledge from outside the repository: " + f.Outside
	}
	if f.Reply != nil {
		voice.Stance = f.Reply.Stance
		if f.Reply.Reason != "" {
			voice.Reason += "\n\nIn reply: " + f.Reply.Reason
		}
	}
	if fix, ok := agreedFix(f); ok {
		voice.Fix = fix
	}
	return voice
}

func examinerVoice(f issue.Finding) issue.Position {
	if f.Verdict == nil {
		return issue.Position{Stance: issue.Silent}
	}
	voice := issue.Position{Stance: f.Verdict.Stance, Severity: f.Verdict.Severity, Fix: f.Verdict.Fix, Reason: f.Verdict.Reason}
	if f.Verdict.FixAgreed && f.Verdict.Stance != protocol.Refute {
		voice.Fix = f.Fix
	}
	return voice
}
