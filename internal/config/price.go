package config

import (
	"cmp"
	"fmt"
	"math"

	"twofold/internal/protocol"
)

// Price is in US dollars for a million tokens. Once checked, it has Input and Output.
type Price struct {
	Input *float64 `toml:"input" json:"input"`
	// Cached is for input that was read from the provider's cache. Nil is the same as Input.
	Cached *float64 `toml:"cached" json:"cached,omitempty"`
	Output *float64 `toml:"output" json:"output"`
}

// Tokens are those of a call. None is counted twice: Input is without Cached.
type Tokens struct{ Input, Cached, Output int }

// Of prices tokens. With no price, they are unpriced.
func (p *Price) Of(used Tokens) protocol.Usage {
	used = Tokens{Input: max(0, used.Input), Cached: max(0, used.Cached), Output: max(0, used.Output)}
	total := used.Input + used.Cached + used.Output
	if p == nil {
		return protocol.Usage{Tokens: total, UnpricedTokens: total}
	}
	cost := func(tokens int, perMillion *float64) float64 { return float64(tokens) * *perMillion / 1e6 }
	usd := cost(used.Input, p.Input) + cost(used.Cached, cmp.Or(p.Cached, p.Input)) + cost(used.Output, p.Output)
	return protocol.Usage{USD: usd, Tokens: total}
}

func (p *Price) over(weaker *Price) *Price {
	if p == nil || weaker == nil {
		return cmp.Or(p, weaker)
	}
	return &Price{Input: cmp.Or(p.Input, weaker.Input), Cached: cmp.Or(p.Cached, weaker.Cached), Output: cmp.Or(p.Output, weaker.Output)}
}

// maxPrice is a dollar a token.
const maxPrice = 1e6

func (p *Price) check(key string) *problem {
	const cure = "give US dollars for a million tokens: price = { input = 2.0, cached = 0.2, output = 10.0 }"
	if p == nil {
		return nil
	}
	if p.Input == nil || p.Output == nil {
		return wrong(key, "needs both `input` and `output`", cure)
	}
	for _, usd := range []float64{*p.Input, *cmp.Or(p.Cached, p.Input), *p.Output} {
		if usd < 0 || usd > maxPrice || math.IsNaN(usd) {
			return wrong(key, fmt.Sprintf("holds %v", usd), cure)
		}
	}
	return nil
}
