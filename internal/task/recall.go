package task

import (
	"twofold/internal/memory"
	"twofold/internal/run"
	"twofold/internal/store"
)

// beginCoding closes the plan, with the lessons for the files that it names.
// They enter the state now, so that a resumed run asks the same questions whatever the memory has learnt since.
func (b *builder) beginCoding() error {
	current := b.run()
	var files []string
	for _, subtask := range current.Build().Plan() {
		files = append(files, subtask.Files()...)
	}
	lessons := current.Memory()
	// A memory that cannot be read is reported when the run starts and ends.
	remembered, err := memory.Open(store.In(b.Repo.CommonDir).Dir).All()
	if err == nil {
		lessons = memory.Relevant(remembered, current.Task(), files)
	}
	return b.Journal.Apply(run.CodingBegan{Lessons: lessons})
}
