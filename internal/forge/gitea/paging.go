package gitea

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"

	"twofold/internal/forge"
)

const (
	// wantedPageSize is the usual cap. A server with a lower one gives shorter pages, and does not say so.
	wantedPageSize = 50
	maxPages       = 2000
)

// numbered is part of all that is listed. The numbers rise with time.
type numbered struct {
	ID int64 `json:"id"`
}

func (n numbered) id() int64 { return n.ID }

type listed interface{ id() int64 }

// list reads every page, and returns the items oldest first. It also suits a path that ignores paging.
func list[Item listed](ctx context.Context, c *client, asked request, filter url.Values) ([]Item, error) {
	path := asked.path
	query := url.Values{"limit": {strconv.Itoa(wantedPageSize)}}
	maps.Copy(query, filter)
	found := map[int64]Item{}
	longestPage := 1
	for page := 1; page <= maxPages; page++ {
		query.Set("page", strconv.Itoa(page))
		asked.path = path + "?" + query.Encode()
		got, err := c.do(ctx, asked)
		if err != nil {
			return nil, err
		}
		items, err := decode[[]Item](c, got)
		if err != nil {
			return nil, err
		}
		countBefore := len(found)
		for _, item := range items {
			found[item.id()] = item
		}
		longestPage = max(longestPage, len(items))
		// The total counts what the server then hides, such as others' pending reviews. So even an empty page need not be the last.
		total, err := strconv.Atoi(got.header.Get("X-Total-Count"))
		isLast := page*longestPage >= total
		if err != nil {
			isLast = len(found) == countBefore
		}
		if isLast {
			return slices.SortedFunc(maps.Values(found), oldestFirst), nil
		}
	}
	message := fmt.Sprintf("%s has more than %d pages of %s", c.address.Host(), maxPages, path)
	return nil, c.fail(forge.Unavailable, message, "ask the server's admin to raise MAX_RESPONSE_ITEMS")
}

func oldestFirst[Item listed](a, b Item) int { return cmp.Compare(a.id(), b.id()) }
