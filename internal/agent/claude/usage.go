package claude

import (
	"twofold/internal/agent"
	"twofold/internal/config"
	"twofold/internal/protocol"
)

// usage is that of this try alone. It goes by the user's price, or else by Claude Code's if that knows the model.
func (t *transcript) usage(price *config.Price, before agent.SessionState) protocol.Usage {
	used := t.earlier.plus(t.current)
	if t.result != nil && t.result.Usage.total() > used.total() {
		used = t.result.Usage
	}
	if price != nil || !t.isPriced() {
		return price.Of(config.Tokens{Input: used.Input + used.CacheWrite, Cached: used.CacheRead, Output: used.Output})
	}
	totals := t.withTotals(before)
	if hasEarlierTries := totals.Tokens >= used.total()+before.Tokens; hasEarlierTries {
		totals.USD = max(0, totals.USD-before.USD)
	}
	return protocol.Usage{USD: totals.USD, Tokens: used.total()}
}

// isPriced is false if the process ended before it gave a cost, or made one up for a model that it does not know.
func (t *transcript) isPriced() bool {
	if t.result == nil || t.result.USD <= 0 {
		return false
	}
	for _, model := range t.result.Models {
		if model.CostBasis == "unknown" {
			return false
		}
	}
	return true
}

// withTotals puts what Claude Code has reported for the whole session into its state.
func (t *transcript) withTotals(session agent.SessionState) agent.SessionState {
	if t.result == nil || t.result.USD <= 0 {
		return session
	}
	session.USD = t.result.USD
	session.Tokens = 0
	for _, model := range t.result.Models {
		session.Tokens += model.Input + model.Output + model.CacheWrite + model.CacheRead
	}
	return session
}
