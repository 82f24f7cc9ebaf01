package git

import (
	"context"
	"strings"
)

type identity struct{ name, email, date string }

// identity reads GIT_AUTHOR_IDENT or GIT_COMMITTER_IDENT. git allows no angle bracket in a name or an address.
func (d Dir) identity(ctx context.Context, variable string) (identity, error) {
	line, err := d.line(ctx, command("var", variable))
	name, rest, _ := strings.Cut(line, " <")
	email, date, _ := strings.Cut(rest, "> ")
	return identity{name: name, email: email, date: date}, err
}

// Committer is the "Name <address>" that `git commit --signoff` would write.
func (d Dir) Committer(ctx context.Context) (string, error) {
	who, err := d.identity(ctx, "GIT_COMMITTER_IDENT")
	return who.name + " <" + who.email + ">", err
}

// SignsOff reads format.signOff.
func (d Dir) SignsOff(ctx context.Context) (bool, error) {
	answer, err := d.line(ctx, question("config", "--type=bool", "format.signOff"))
	return answer == "true", err
}
