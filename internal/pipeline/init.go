package pipeline

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"twofold/internal/config"
	"twofold/internal/detect"
	"twofold/internal/fault"
	"twofold/internal/project"
)

// Initialised is what Init wrote. Seating is nil if it looked for no CLI.
type Initialised struct {
	Path    string
	Units   project.Units
	Seating *Seating
}

// Init writes a config file from what is detected in the checkout and on the machine. It never replaces one.
func (p Project) Init(ctx context.Context) (made Initialised, err error) {
	made.Path = filepath.Join(p.Repo.Path, config.FileName)
	exists := fault.New(fault.Usage, made.Path+" already exists", "edit it, or remove it first")
	if _, missing := os.Lstat(made.Path); missing == nil {
		return made, exists
	}
	made.Units, err = detect.InCheckout(ctx, p.Repo.Dir)
	if err != nil {
		return made, err
	}
	commands := made.Units.Commands()
	found := config.Detected{Checks: commands.Checks, Setup: commands.Setup, Relock: commands.Relock, IsNested: made.Units.HasNestedChecks()}
	// Trouble in the user's own file is for doctor to report, and no reason not to write this one.
	if settings, unreadable := p.settings(); unreadable == nil {
		made.Seating = seating(ctx, settings, p.checkout(ctx), nil)
	}
	if made.Seating != nil && made.Seating.Roles != nil {
		found.Roles = made.Seating.Roles
		found.NeedsRoles = made.Seating.IsNeeded
	}
	if err := ctx.Err(); err != nil {
		return made, err
	}
	file, err := os.OpenFile(made.Path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return made, exists
	}
	if err != nil {
		return made, err
	}
	_, err = file.WriteString(config.Template(found))
	return made, errors.Join(err, file.Close())
}
