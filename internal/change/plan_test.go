package change_test

import (
	"slices"
	"strings"
	"testing"

	"twofold/internal/change"
	"twofold/internal/protocol"
)

const (
	prose    = "# Sessions\n\nTokens expire after an hour.\n"
	phases   = "# Sessions\n\n## Phase 1: Storage\n- [ ] Add a table\n- [ ] Write the migration\n\n## Phase 2: API\n- [ ] Replace the cookie\n"
	steps    = "# Sessions\n\n## Context\nSlow.\n\n## Changes\n1. Add a cache\n2. Remove the poll\n3. Update the docs\n\n## Verification\nRun the tests.\n"
	boxes    = "- [ ] Add a table\n- [x] Rename the column\n- [ ] Drop the view\n"
	todos    = "---\nname: Sessions\ntodos:\n  - id: a\n    content: Table\n  - id: b\n    content: API\n  - id: c\n    content: Docs\n---\n\nText.\n"
	tutorial = "# A blog in an hour\n\nYou will need Go.\n\n## Step 1: Create your project\n## Step 2: Add a route\n## Step 3: Write a test\n\nNow you have a blog.\n"
	prices   = "# Plans\n\nThe free plan has one seat. The pro plan costs $9/month.\n\n1. Pick one\n2. Pay\n"
	planner  = "# The planner\n\n## Phase 1: Parsing\nGives a logical plan.\n## Phase 2: Rewriting\n## Phase 3: Costing\nGives a physical plan.\n"
)

func TestPlansAreKnownByNameFolderTitleOrContent(t *testing.T) {
	for file, content := range map[string]string{
		"docs/plans/2026-01-02-auth.md":           prose,
		"docs/Plans/email-template.md":            boxes,
		"docs/plans/agents/design-tokens.md":      prose,
		"docs/plans/auth-design.md":               phases,
		"docs/plans/auth/README.md":               phases,
		"docs/plans/billing.md":                   "# Billing plan\n\n1. Add invoices\n",
		"docs/exec-plans/active/auth.md":          prose,
		".claude/plans/witty-blue-fox.md":         prose,
		".cursor/plans/x.plan.md":                 prose,
		"specs/001-x/tasks.md":                    prose,
		"specs/agents/login.md":                   "1. Add a form\n2. Remove the popup\n",
		"thoughts/shared/plans/ENG-12.md":         prose,
		"titled.md":                               "# Sessions: Implementation Plan\n\nText.\n",
		"titled-first.md":                         "<!-- draft -->\n# **Plan: shorter sessions**\n",
		"titled.rst":                              "Plan for sessions\n=================\n",
		"titled.txt":                              "MIGRATION PLAN\n\nText.\n",
		"titled-in-japanese.md":                   "# 認証の実装計画\n",
		"phases.md":                               phases,
		"steps.md":                                steps,
		"boxes.md":                                boxes,
		"todos.md":                                todos,
		"work-on-what-the-pricing-plans-allow.md": phases + prices,
	} {
		for _, variant := range []string{content, strings.ToUpper(content), strings.ReplaceAll(content, "\n", "\r\n")} {
			if !(change.Document{Path: file, Start: variant}).IsPlan() {
				t.Errorf("%s is no plan with %q", file, variant)
			}
		}
	}
}

func TestOtherDocumentsAreNoPlans(t *testing.T) {
	for file, content := range map[string]string{
		"README.md":                        phases,
		"CHANGELOG.md":                     boxes,
		".github/pull_request_template.md": boxes,
		".github/ISSUE_TEMPLATE/bug.md":    boxes,
		".claude/commands/plan.md":         tutorial,
		"skills/writing-plans/tips.md":     prose,
		"templates/plan-template.md":       phases,
		"docs/plans/README.md":             "# Plans\n\nOne file each.\n",
		"docs/plans/auth-design.md":        prose,
		"docs/blog-in-an-hour.md":          tutorial,
		"docs/release-checklist.md":        boxes,
		"docs/upgrade.md":                  "# Upgrade guide\n\n" + boxes,
		"docs/pricing-plan.md":             prices,
		"docs/plans/overview.md":           prices,
		"docs/pro.md":                      "# The Pro plan\n\nTen seats.\n",
		"docs/query-plan.md":               planner,
		"docs/planner.md":                  planner,
		"docs/background-tasks.md":         prose,
		"docs/quoted.md":                   prose + "````md\n```\n" + phases + "````\n",
		"docs/floor.md":                    "# Floorplan\n",
		"empty.md":                         "",
	} {
		if (change.Document{Path: file, Start: content}).IsPlan() {
			t.Errorf("%s is a plan", file)
		}
	}
}

func TestRequirementsJoinsForAPlanBesideCode(t *testing.T) {
	for content, want := range map[string]bool{phases: true, prose: false} {
		contents := change.ContentsOf([]string{"main.go", "auth.md"}, []change.Document{{Path: "auth.md", Start: content}})
		team := contents.Team(contents.Type(), false)
		if contents.Type() != protocol.TypeCode || slices.Contains(team, protocol.FocusRequirements) != want {
			t.Errorf("%q: got %s and %v", content, contents.Type(), team)
		}
	}
}
