package github

import (
	"context"
	"net/http"
)

// operation is a GraphQL document. They are used only for what REST lacks.
type operation string

const commentsFragment = `
fragment comments on PullRequestReviewCommentConnection {
  pageInfo { hasNextPage endCursor }
  nodes { fullDatabaseId url body state authorAssociation author { __typename login } }
}`

const (
	listThreads operation = `query($owner: String!, $name: String!, $number: Int!, $after: String) {
  repository(owner: $owner, name: $name) {
    pullRequest(number: $number) {
      reviewThreads(first: 100, after: $after) {
        pageInfo { hasNextPage endCursor }
        nodes { id path line diffSide isResolved comments(first: 100) { ...comments } }
      }
    }
  }
}` + commentsFragment
	listThreadComments operation = `query($id: ID!, $after: String) {
  node(id: $id) { ... on PullRequestReviewThread { comments(first: 100, after: $after) { ...comments } } }
}` + commentsFragment

	resolveThread operation = `mutation($id: ID!) { resolveReviewThread(input: {threadId: $id}) { clientMutationId } }`
	enterDraft    operation = `mutation($id: ID!) { convertPullRequestToDraft(input: {pullRequestId: $id}) { clientMutationId } }`
	leaveDraft    operation = `mutation($id: ID!) { markPullRequestReadyForReview(input: {pullRequestId: $id}) { clientMutationId } }`
)

type variables struct {
	Owner  string `json:"owner,omitempty"`
	Name   string `json:"name,omitempty"`
	Number int    `json:"number,omitempty"`
	ID     string `json:"id,omitempty"`
	After  string `json:"after,omitempty"`
}

type connection[Node any] struct {
	PageInfo struct {
		HasNextPage bool   `json:"hasNextPage"`
		EndCursor   string `json:"endCursor"`
	} `json:"pageInfo"`
	Nodes []Node `json:"nodes"`
}

func (o operation) request(values variables, purpose string) request {
	type body struct {
		Query     operation `json:"query"`
		Variables variables `json:"variables"`
	}
	return request{method: http.MethodPost, path: "graphql", body: encode(body{o, values}), purpose: purpose, needs: readPulls}
}

// mutate sets a value on the thing with this id.
func (c *client) mutate(ctx context.Context, mutation operation, id, purpose string) error {
	req := mutation.request(variables{ID: id}, purpose)
	req.effect = sets
	// For these mutations GitHub is reported to want more than the right to write pull requests.
	req.needs = writePulls + "` and `" + writeContents
	_, err := c.do(ctx, req)
	return err
}
