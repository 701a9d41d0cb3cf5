// Package yamltree reads YAML with positions, and types its scalars by the YAML 1.1 rules of nodeadm and cloud-init.
package yamltree

import (
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Node is a YAML node.
type Node = yaml.Node

// MaxNodes limits a document with its aliases expanded. The most that 16 KB can hold without aliases is about 8,000.
const MaxNodes = 100_000

// Tree is a parsed text.
type Tree struct {
	// Root is the first document, or nil when that is empty or Err is set.
	Root *Node
	// Second is the line of a second document, and SecondIsEmpty whether nothing follows its ---.
	Second        int
	SecondIsEmpty bool
	Err           *Error
}

// Error is why a text could not be read.
type Error struct {
	// Text may quote the document.
	Text string
	Line int
	// Limit is set where the text may be valid, but is more than is checked.
	Limit bool
}

// Parse reads the first document of a text.
func Parse(text string) Tree {
	decoder := yaml.NewDecoder(strings.NewReader(text))
	var first, second Node
	if err := decoder.Decode(&first); errors.Is(err, io.EOF) {
		return Tree{}
	} else if err != nil {
		return Tree{Err: describe(err)}
	}
	if size(&first, map[*Node]int{}) > MaxNodes {
		return Tree{Err: &Error{Text: "with its aliases expanded it has more than 100,000 nodes", Line: 1, Limit: true}}
	}
	var tree Tree
	if len(first.Content) > 0 && TypeOf(first.Content[0]) != Null {
		tree.Root = Resolve(first.Content[0])
	}
	if err := decoder.Decode(&second); err == nil {
		tree.Second, tree.SecondIsEmpty = second.Line, len(second.Content) == 0 || TypeOf(second.Content[0]) == Null
	} else if !errors.Is(err, io.EOF) {
		tree.Second = describe(err).Line
	}
	return tree
}

func describe(err error) *Error {
	described := &Error{Text: strings.TrimPrefix(err.Error(), "yaml: "), Line: 1}
	if rest, hasLine := strings.CutPrefix(described.Text, "line "); hasLine {
		number, text, _ := strings.Cut(rest, ": ")
		if line, err := strconv.Atoi(number); err == nil {
			described.Text, described.Line = text, line
		}
	}
	described.Limit = strings.Contains(described.Text, "exceeded max depth")
	return described
}

// size counts a node as expanded, without expanding it.
func size(node *Node, anchored map[*Node]int) int {
	if node.Kind == yaml.AliasNode {
		return size(node.Alias, anchored)
	}
	if node.Anchor != "" {
		if known, seen := anchored[node]; seen {
			return known
		}
		anchored[node] = MaxNodes + 1 // what an alias inside its own anchor comes to
	}
	total := 1
	for _, child := range node.Content {
		total = min(total+size(child, anchored), MaxNodes+1)
	}
	if node.Anchor != "" {
		anchored[node] = total
	}
	return total
}

// Resolve follows an alias.
func Resolve(node *Node) *Node {
	if node != nil && node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

// Type is what a node is to a YAML 1.1 reader. Its value is its name in messages.
type Type string

// The types.
const (
	Null    Type = "nothing"
	String  Type = "a string"
	Number  Type = "a number"
	Boolean Type = "a boolean"
	List    Type = "a list"
	Map     Type = "a mapping"
)

var (
	trueWords  = []string{"y", "Y", "yes", "Yes", "YES", "on", "On", "ON", "true", "True", "TRUE"}
	falseWords = []string{"n", "N", "no", "No", "NO", "off", "Off", "OFF", "false", "False", "FALSE"}
)

// TypeOf returns a node's type; a nil node is Null.
func TypeOf(node *Node) Type {
	node = Resolve(node)
	switch {
	case node == nil:
		return Null
	case node.Kind == yaml.MappingNode:
		return Map
	case node.Kind == yaml.SequenceNode:
		return List
	case node.Style == 0 && (slices.Contains(trueWords, node.Value) || slices.Contains(falseWords, node.Value)):
		return Boolean
	}
	switch node.ShortTag() {
	case "!!null":
		return Null
	case "!!bool":
		return Boolean
	case "!!int", "!!float":
		return Number
	}
	return String
}

// IsTrue reports whether a node is the boolean true.
func IsTrue(node *Node) bool {
	return TypeOf(node) == Boolean && slices.Contains(trueWords, Resolve(node).Value)
}

// Entry is a key and its value.
type Entry struct{ Key, Value *Node }

// Entries returns a mapping's entries in order, repeats included, after those that it merges in with <<.
func Entries(node *Node) []Entry {
	if TypeOf(node) != Map {
		return nil
	}
	var merged, own []Entry
	for pair := range slices.Chunk(Resolve(node).Content, 2) {
		if pair[0].ShortTag() != "!!merge" {
			own = append(own, Entry{Key: Resolve(pair[0]), Value: Resolve(pair[1])})
			continue
		}
		for _, source := range append(Items(pair[1]), pair[1]) {
			merged = append(merged, Entries(source)...)
		}
	}
	if merged == nil {
		return own
	}
	overridden := map[string]bool{}
	for _, entry := range own {
		overridden[entry.Key.Value] = true
	}
	return append(slices.DeleteFunc(merged, func(e Entry) bool {
		repeated := overridden[e.Key.Value]
		overridden[e.Key.Value] = true
		return repeated
	}), own...)
}

// Items returns a list's items.
func Items(node *Node) []*Node {
	if TypeOf(node) != List {
		return nil
	}
	items := slices.Clone(Resolve(node).Content)
	for i, item := range items {
		items[i] = Resolve(item)
	}
	return items
}

// Get descends through keys, and returns nil where there is no value. Of a repeated key, the last counts.
func Get(node *Node, keys ...string) *Node {
	for _, key := range keys {
		var found *Node
		for _, entry := range Entries(node) {
			if entry.Key.Value == key {
				found = entry.Value
			}
		}
		node = found
	}
	return node
}

// Repeats returns each key that replaces an earlier one with another value.
func Repeats(node *Node) []*Node {
	var repeats []*Node
	seen := map[string]*Node{}
	for _, entry := range Entries(node) {
		if earlier, found := seen[entry.Key.Value]; found && (earlier.Kind != yaml.ScalarNode || earlier.Value != entry.Value.Value) {
			repeats = append(repeats, entry.Key)
		}
		seen[entry.Key.Value] = entry.Value
	}
	return repeats
}

// LineOf returns the document's line for a line, counted from 1, of a scalar's value.
func LineOf(scalar *Node, line int) int {
	if scalar.Style&yaml.LiteralStyle != 0 {
		return scalar.Line + line
	}
	return scalar.Line
}

// Text returns a scalar's text, and "" for anything else.
func Text(node *Node) string {
	if TypeOf(node) == Null {
		return ""
	}
	return Resolve(node).Value
}
