package bench

import (
	"testing"

	"twofold/internal/protocol"
	"twofold/internal/result"
	"twofold/internal/testkit/modelserver"
	"twofold/internal/testkit/realcli"
)

func BenchmarkCacheablePrefix(b *testing.B) {
	report(b, "%-cacheable", func() float64 {
		server := modelserver.Start(b, modelserver.Script(modelserver.Answer(protocol.ReviewAnswer{})))
		world := changed(b, 50<<10)
		world.Env = realcli.New(b, server).Environ()
		world.Twofold(result.Clean, "review")
		team := server.Matching(func(r *modelserver.Request) bool { return r.API == modelserver.Anthropic })
		shared, total := 0, 0
		for _, member := range team {
			if member.Cacheable != team[0].Cacheable {
				b.Fatal("the team's requests have different prefixes")
			}
			shared, total = shared+len(member.Cacheable), total+len(member.Body)
		}
		return 100 * float64(shared) / float64(total)
	})
}
