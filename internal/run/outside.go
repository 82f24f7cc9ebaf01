package run

import (
	"cmp"

	"twofold/internal/issue"
	"twofold/internal/outside"
)

// whereabouts says which file each name in the findings and the diff stands for.
func whereabouts(documents outside.Documents) (notes []string) {
	for _, name := range documents.Names() {
		notes = append(notes, name+" stands for "+documents[name])
	}
	return notes
}

// IssuesForAPerson gives an issue in a document from outside the repository that document's real path. It is never nil.
func (r Run) IssuesForAPerson() []issue.Issue {
	issues := append([]issue.Issue{}, r.s.Issues...)
	for i, one := range issues {
		issues[i].File = cmp.Or(r.Target().Outside[one.File], one.File)
	}
	return issues
}
