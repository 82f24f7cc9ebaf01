package rules

// readBytes is enough to tell that a file passes maxFileBytes, even in UTF-16 with CRLF.
const readBytes = 4*maxFileBytes + 16

// tree is files on the disk or in a commit. It follows no links.
type tree interface {
	// lstat fails with errMissing where there is nothing.
	lstat(name string) (node, error)
	// list is in name order.
	list(folder string) ([]string, error)
	// head gives the first readBytes of a file.
	head(name string) ([]byte, error)
}

// repositoryTree is a tree of which git has something to say.
type repositoryTree interface {
	tree
	standing(name string) (standing, error)
	// names lists all files, except for those in ignored folders.
	names() ([]string, error)
}

type node struct {
	kind   kind
	target string // of a link
}

type kind int

const (
	regular kind = iota
	folder
	link
	// special is a pipe, say, on which a read would wait for ever.
	special
)

// standing is how a file belongs to the repository.
type standing int

const (
	tracked standing = iota
	untracked
	ignored
	outside
)

func (s standing) author() author {
	if s == ignored || s == outside {
		return user
	}
	return repository
}
