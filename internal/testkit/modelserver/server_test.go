package modelserver

import (
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"

	"twofold/internal/protocol"
)

func post(t *testing.T, url, body string) string {
	response, err := http.Post(url, "application/json", strings.NewReader(body))
	if err != nil {
		t.Error(err)
		return ""
	}
	defer response.Body.Close()
	reply, _ := io.ReadAll(response.Body)
	return string(reply)
}

func TestRequestsThatAwaitEachOtherOverlap(t *testing.T) {
	server := Start(t, func(r *Request) Reply {
		r.Await(func(other *Request) bool { return other.API != r.API })
		return Say("met")
	})
	var both sync.WaitGroup
	for _, path := range []string{"/v1/messages", "/v1/responses"} {
		both.Go(func() { post(t, server.URL+path, "{}") })
	}
	both.Wait()
	post(t, server.URL+"/v1/messages", "{}")
	if r := server.Requests(); !r[0].Overlaps(r[1]) || r[0].Overlaps(r[2]) {
		t.Errorf("the pair overlaps: %t; the later request overlaps: %t", r[0].Overlaps(r[1]), r[0].Overlaps(r[2]))
	}
}

func TestRoleIsToldFromTheSchema(t *testing.T) {
	server := Start(t, func(r *Request) Reply { return Say("role " + string(r.Role)) })
	for _, role := range []protocol.Role{protocol.RolePlan, protocol.RoleCode, protocol.RoleQA, protocol.RoleReview, protocol.RoleExamine, protocol.RoleReply} {
		if reply := post(t, server.URL+"/v1/responses", `{"text":{"format":{"schema":`+string(protocol.Schema(role))+`}}}`); !strings.Contains(reply, "role "+string(role)) {
			t.Errorf("%s: got %s", role, reply)
		}
	}
}
