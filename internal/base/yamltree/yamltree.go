// Package yamltree reads YAML with positions, as nodeadm and cloud-init each read it.
package yamltree

import (
	"slices"

	"go.yaml.in/yaml/v3"
)

// Node is a YAML node.
type Node = yaml.Node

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
	Date    Type = "a date"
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
	case "!!timestamp":
		// Kubernetes keeps the text, where PyYAML has tagged it.
		if node.Style&yaml.TaggedStyle != 0 {
			return Date
		}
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

// Repeats returns each key that replaces an earlier one's value with another, and the value that is lost.
func Repeats(node *Node) []Entry {
	var repeats []Entry
	seen := map[string]*Node{}
	for _, entry := range Entries(node) {
		if earlier, found := seen[entry.Key.Value]; found && !Equal(earlier, entry.Value) {
			repeats = append(repeats, Entry{Key: entry.Key, Value: earlier})
		}
		seen[entry.Key.Value] = entry.Value
	}
	return repeats
}

// Equal reports whether two nodes hold the same, in the same order.
func Equal(a, b *Node) bool {
	a, b = Resolve(a), Resolve(b)
	return a.Kind == b.Kind && a.Value == b.Value && slices.EqualFunc(a.Content, b.Content, Equal)
}

// IsEmpty reports whether a node is null, or has neither text nor entries.
func IsEmpty(node *Node) bool {
	return Text(node) == "" && (node == nil || len(Resolve(node).Content) == 0)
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
