package run_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"

	"twofold/internal/run"
)

// absent stands for a field that the JSON does not have.
const absent = "(absent)"

func treeOf(t *testing.T, r run.Run) (tree any) {
	t.Helper()
	if err := json.Unmarshal([]byte(encode(t, r)), &tree); err != nil {
		t.Fatal(err)
	}
	return tree
}

// childrenOf gives an object's fields by name, or a list's elements by index.
func childrenOf(node any) map[string]any {
	children := map[string]any{}
	switch node := node.(type) {
	case map[string]any:
		maps.Copy(children, node)
	case []any:
		for i, child := range node {
			children[strconv.Itoa(i)] = child
		}
	}
	return children
}

// nodesOf gives everything below a node by its path, such as "loop/fix/issues/0".
func nodesOf(node any) map[string]any {
	nodes := map[string]any{}
	for name, child := range childrenOf(node) {
		nodes[name] = child
		for path, below := range nodesOf(child) {
			nodes[name+"/"+path] = below
		}
	}
	return nodes
}

// valueAt prints what a run's JSON has at a path.
func valueAt(t *testing.T, r run.Run, path string) string {
	t.Helper()
	value, found := nodesOf(treeOf(t, r))[path]
	if !found {
		return absent
	}
	return fmt.Sprint(value)
}

// replaced returns a copy of node with another value at a path, or with none if that value is absent.
func replaced(node any, path string, value any) any {
	name, rest, deeper := strings.Cut(path, "/")
	if deeper {
		value = replaced(childrenOf(node)[name], rest, value)
	}
	if list, isList := node.([]any); isList {
		at, _ := strconv.Atoi(name)
		if value == absent {
			return slices.Delete(slices.Clone(list), at, at+1)
		}
		return slices.Replace(slices.Clone(list), at, at+1, value)
	}
	object := childrenOf(node)
	object[name] = value
	if value == absent {
		delete(object, name)
	}
	return object
}

func decodeTree(t *testing.T, tree any) (run.Run, error) {
	t.Helper()
	raw, err := json.Marshal(tree)
	if err != nil {
		t.Fatal(err)
	}
	return run.Decode(id, raw)
}
