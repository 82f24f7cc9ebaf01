//go:build linux

package sequence

import (
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
)

type dice struct{ *rand.Rand }

// dice follow from the seed and the occasion alone, so the order of parallel calls changes no choice.
func (s *sequence) dice(occasion ...any) dice {
	key := sha256.Sum256(fmt.Appendln(nil, s.seed, occasion))
	return dice{rand.New(rand.NewChaCha8(key))}
}

func (d dice) oneIn(n int) bool { return d.IntN(n) == 0 }

func pick[T any](d dice, choices ...T) T { return choices[d.IntN(len(choices))] }
