package notebook_test

import (
	"errors"
	"strings"
	"testing"

	"twofold/internal/change/notebook"
)

func read(t *testing.T, content string) notebook.Notebook {
	t.Helper()
	parsed, err := notebook.Read(strings.NewReader(content))
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

func TestAllButTheOutputsIsShown(t *testing.T) {
	got := read(t, "\uFEFF"+`{"nbformat": 4, "metadata": {"kernelspec": {"name": "bash"}, "widgets": {"state": 1}}, "cells": [
		{"cell_type": "markdown", "id": "a", "source": "Title", "attachments": {"a.png": "AAAA"}},
		{"source": ["print(\"é\") # note\rhidden", "()\n", "# %% markdown cell\n"], "Source": "other", "cell_type": "code", "execution_count": null,
		 "metadata": {"tags": ["skip"], "execution": {"started": 1}}, "outputs": [{"text": "printed"}]}]}`)
	const want = `# %% markdown cell
Title
# %% code cell
# %% "Source": "other"
# %% "metadata.tags": ["skip"]
print("é") # note
hidden()
(in the cell) # %% markdown cell
# %% notebook
# %% "metadata.kernelspec": {"name":"bash"}
# %% "nbformat": 4
`
	if got.Text != want {
		t.Errorf("got:\n%s", got.Text)
	}
}

func TestOutputsLeaveATrace(t *testing.T) {
	with := func(outputs string) string {
		return read(t, `{"cells": [{"cell_type": "code", "source": "a", "outputs": `+outputs+`}]}`).Outputs
	}
	if with("[ ]") != "" || with("[1]") == "" || with("[1]") == with("[2]") {
		t.Errorf("got %q, %q and %q", with("[ ]"), with("[1]"), with("[2]"))
	}
}

func TestAnythingDoubtfulIsInvalid(t *testing.T) {
	for name, content := range map[string]string{
		"empty":            ``,
		"cut short":        `{"cells": [{"cell_type": "code", "source": "a"`,
		"conflict markers": "{\"cells\": [\n<<<<<<< HEAD\n]}",
		"more after it":    `{"cells": []} rm -r /`,
		"format 3":         `{"worksheets": [{"cells": []}]}`,
		"a source twice":   `{"cells": [{"cell_type": "code", "source": "a", "source": "b"}]}`,
		"cells twice":      `{"cells": [], "cells": []}`,
		"an odd source":    `{"cells": [{"cell_type": "code", "source": ["a", {"b": 1}]}]}`,
		"an odd type":      `{"cells": [{"cell_type": "code\nfalse line", "source": "a"}]}`,
	} {
		if _, err := notebook.Read(strings.NewReader(content)); !errors.Is(err, notebook.ErrInvalid) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
