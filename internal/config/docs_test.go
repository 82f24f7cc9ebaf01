package config

import (
	"maps"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func manual(t *testing.T) string {
	t.Helper()
	content, err := os.ReadFile("../../docs/configuration.md")
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func TestKeysAgreeInCodeAndManual(t *testing.T) {
	for table, c := range map[string]struct {
		heading, header string
		fields          reflect.Type
	}{
		"":         {"Keys", "", reflect.TypeFor[Config]()},
		"roles":    {"Roles", "[roles]\n", reflect.TypeFor[Roles]()},
		"forge":    {"Forge", "[forge]\n", reflect.TypeFor[Forge]()},
		"agents.*": {"Agents", "[agents.codex]\n", reflect.TypeFor[Agent]()},
	} {
		var fields, documented []string
		for field := range c.fields.Fields() {
			fields = append(fields, field.Tag.Get("toml"))
		}
		if table == "" {
			documented = []string{"roles", "agents", "forge"}
		}
		_, section, _ := strings.Cut(manual(t), "\n## "+c.heading+"\n")
		section, _, _ = strings.Cut(section, "\n## ")
		defaults := c.header
		for _, row := range regexp.MustCompile("(?m)^\\| `(\\w+)` \\| (?:`([^`]+)` \\|)?").FindAllStringSubmatch(section, -1) {
			documented = append(documented, row[1])
			if row[2] != "" {
				defaults += row[1] + " = " + row[2] + "\n"
			}
		}
		slices.Sort(fields)
		slices.Sort(documented)
		if known := slices.Sorted(maps.Keys(tables[table])); !slices.Equal(known, fields) || !slices.Equal(known, documented) {
			t.Errorf("%s:\nknown      %v\nfields     %v\ndocumented %v", c.heading, known, fields, documented)
		}
		if got := load(t, Sources{Explicit: file(t, defaults)}); !reflect.DeepEqual(got, Default()) {
			t.Errorf("these are not the defaults:\n%s", defaults)
		}
	}
}

func TestTheManualsExamplesLoad(t *testing.T) {
	examples := regexp.MustCompile("(?s)```toml\n(.*?)```").FindAllStringSubmatch(manual(t), -1)
	if len(examples) == 0 {
		t.Fatal("no examples")
	}
	for _, example := range examples {
		load(t, Sources{Explicit: file(t, example[1])})
	}
}
