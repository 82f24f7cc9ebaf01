package change

import (
	"context"
	"errors"
	"io"

	"twofold/internal/change/notebook"
	"twofold/internal/git"
)

const (
	notebookNote = "A Jupyter notebook, shown as its cells without their outputs. The line numbers are those of this text, so quote the code that you mean.\n"
	brokenNote   = "Shown as it is stored, since a side of it is no valid Jupyter notebook.\n"
)

// isNotebook says that each side that is shown has a notebook's name, and is text.
func (e edit) isNotebook() bool {
	fits := func(v version) bool { return !v.exists() || v.reviewable() && extension(v.path) == ".ipynb" }
	return fits(e.compared()) && fits(e.after)
}

// writeNotebook shows the cells. It names the notebook as left out if its outputs changed, or if nothing else did.
func (c *Change) writeNotebook(ctx context.Context, dir git.Dir, diff *boundedDiff, e edit) error {
	before, beforeErr := e.compared().notebook(ctx, dir)
	after, afterErr := e.after.notebook(ctx, dir)
	err := errors.Join(beforeErr, afterErr)
	if errors.Is(err, notebook.ErrInvalid) {
		return writeBrokenNotebook(ctx, dir, diff, e)
	}
	if err != nil {
		return err
	}
	if len(after.Text) > maxFileBytes {
		return fileTooLarge(e.Path, maxFileBytes)
	}
	nothingToShow := before.Text == after.Text && e.OldPath == e.Path && e.OldMode == e.NewMode
	if nothingToShow || before.Outputs != after.Outputs {
		c.LeftOut[e.Path] = Outputs
	}
	if nothingToShow {
		return nil
	}
	return writeSection(ctx, diff, e, notebookNote, before.Text, after.Text)
}

// writeBrokenNotebook leaves nothing out, since there is no telling what is an output.
func writeBrokenNotebook(ctx context.Context, dir git.Dir, diff *boundedDiff, e edit) error {
	before, err := e.compared().text(ctx, dir)
	if err != nil {
		return err
	}
	after, err := e.after.text(ctx, dir)
	if err != nil {
		return err
	}
	return writeSection(ctx, diff, e, brokenNote, before, after)
}

func (v version) notebook(ctx context.Context, dir git.Dir) (read notebook.Notebook, err error) {
	if !v.exists() {
		return read, nil
	}
	err = dir.Stream(ctx, v.entry(), func(content io.Reader) (err error) {
		read, err = notebook.Read(content)
		return err
	})
	return read, err
}
