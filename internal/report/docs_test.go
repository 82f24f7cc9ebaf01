package report

import (
	"os"
	"reflect"
	"strings"
	"testing"

	"twofold/internal/result"
)

func TestTheManualNamesEveryFieldOfTheResult(t *testing.T) {
	manual, err := os.ReadFile("../../docs/reports.md")
	if err != nil {
		t.Fatal(err)
	}
	var walk func(reflect.Type)
	walk = func(of reflect.Type) {
		switch of.Kind() {
		case reflect.Pointer, reflect.Slice:
			walk(of.Elem())
		case reflect.Struct:
			for field := range of.Fields() {
				name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
				if name != "" && name != "-" && !strings.Contains(string(manual), "`"+name+"`") {
					t.Errorf("docs/reports.md does not name %s of %s", name, of)
				}
				if field.IsExported() {
					walk(field.Type)
				}
			}
		}
	}
	walk(reflect.TypeFor[result.Result]())
}
