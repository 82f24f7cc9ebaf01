package protocol

import (
	"fmt"
	"strings"
)

// Usage is what calls consumed. UnpricedTokens is the part of Tokens that USD does not cover.
type Usage struct {
	USD            float64 `json:"usd"`
	Tokens         int     `json:"tokens"`
	UnpricedTokens int     `json:"unpriced_tokens,omitempty"`
}

// Plus adds two usages.
func (u Usage) Plus(other Usage) Usage {
	return Usage{USD: u.USD + other.USD, Tokens: u.Tokens + other.Tokens, UnpricedTokens: u.UnpricedTokens + other.UnpricedTokens}
}

// String never shows unpriced work as $0. It is empty when nothing was reported.
func (u Usage) String() string {
	var parts []string
	switch {
	case u.USD >= 0.005:
		parts = append(parts, fmt.Sprintf("$%.2f", u.USD))
	case u.USD > 0:
		parts = append(parts, "<$0.01")
	case u.Tokens > 0:
		return tokens(u.Tokens) + " tokens"
	}
	if u.UnpricedTokens > 0 {
		parts = append(parts, tokens(u.UnpricedTokens)+" unpriced tokens")
	}
	return strings.Join(parts, " + ")
}

func tokens(n int) string {
	switch {
	case n >= 1_000_000:
		return fmt.Sprintf("%.1fM", float64(n)/1e6)
	case n >= 10_000:
		return fmt.Sprintf("%dk", n/1000)
	}
	return fmt.Sprint(n)
}
