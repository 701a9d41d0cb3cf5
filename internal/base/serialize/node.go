// Package serialize writes YAML, TOML and the strings of shells.
//
// It does without the formats' libraries because its bytes become user data, where any change replaces nodes. A
// library may alter its quoting or folding in any release, and the program that imports Plumbline picks the release.
package serialize

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/plumbline-iac/plumbline/internal/base/printable"
)

// Kind is the type of a Node.
type Kind int

// The kinds of Node.
const (
	Null Kind = iota
	Bool
	Int
	Float
	String
	List
	Map
)

// Node is a value in a document.
type Node struct {
	Kind Kind
	// Text is a String's value, or the literal of a Bool, Int or Float.
	Text    string
	Items   []Node
	Entries []Entry
	// Unknown marks a Null that stands for a value that is not known yet.
	Unknown bool
}

// Entry is a key of a Map and its value. Entries are written in order.
type Entry struct {
	Key   Node
	Value Node
	// Secret keeps the key out of errors.
	Secret bool
}

// Text returns a String.
func Text(text string) Node { return Node{Kind: String, Text: text} }

// Texts returns a List of Strings.
func Texts(texts []string) Node {
	list := Node{Kind: List}
	for _, text := range texts {
		list.Items = append(list.Items, Text(text))
	}
	return list
}

// Number returns a float of the given size. A whole one is an Int, since JSON and Pulumi make floats of all numbers.
func Number(number float64, bits int) (Node, error) {
	switch {
	case math.IsNaN(number) || math.IsInf(number, 0):
		return Node{}, errors.New("the number is not finite")
	case number == math.Trunc(number) && math.Abs(number) <= 1<<53:
		return Node{Kind: Int, Text: strconv.FormatInt(int64(number), 10)}, nil
	}
	// YAML 1.1 takes a number for a float only if it has a point.
	text := strconv.FormatFloat(number, 'g', -1, bits)
	if !strings.Contains(text, ".") {
		text = strings.Replace(text, "e", ".0e", 1)
	}
	return Node{Kind: Float, Text: text}, nil
}

// Field returns an entry with a String for its key.
func Field(key string, value Node) Entry { return Entry{Key: Text(key), Value: value} }

// Object returns a Map of the entries that hold something.
func Object(entries ...Entry) Node {
	object := Node{Kind: Map}
	for _, entry := range entries {
		if !entry.Value.Empty() {
			object.Entries = append(object.Entries, entry)
		}
	}
	return object
}

// Empty reports whether n is null, or a List or Map with nothing in it.
func (n Node) Empty() bool {
	return n.Kind == Null || n.Kind >= List && len(n.Items) == 0 && len(n.Entries) == 0
}

// Get returns the value of a key, or null.
func (n Node) Get(key string) Node {
	for _, entry := range n.Entries {
		if entry.Key.Text == key {
			return entry.Value
		}
	}
	return Node{}
}

// Name returns the key as an error may show it.
func (e Entry) Name() string {
	if e.Secret {
		return "[secret]"
	}
	return printable.Line(printable.Shorten(e.Key.Text, 80))
}

// Whole reports whether nothing in n is unknown.
func (n Node) Whole() bool {
	return !n.Unknown && !slices.ContainsFunc(n.Items, func(item Node) bool { return !item.Whole() }) &&
		!slices.ContainsFunc(n.Entries, func(e Entry) bool { return !e.Value.Whole() })
}

// Known returns n without the items and entries that are unknown.
func (n Node) Known() Node {
	known := Node{Kind: n.Kind, Text: n.Text}
	for _, item := range n.Items {
		if !item.Unknown {
			known.Items = append(known.Items, item.Known())
		}
	}
	for _, entry := range n.Entries {
		if !entry.Value.Unknown {
			entry.Value = entry.Value.Known()
			known.Entries = append(known.Entries, entry)
		}
	}
	return known
}

// stepError is an error about an entry or an item. Its step is worded for a sentence, and its path as in code.
type stepError struct {
	step, path string
	err        error
}

func (e *stepError) Error() string { return e.step + ": " + e.err.Error() }
func (e *stepError) Unwrap() error { return e.err }

// Under says that err is about the entry.
func (e Entry) Under(err error) error { return &stepError{e.Name(), "." + e.Name(), err} }

// InItem says that err is about an item of a list.
func InItem(index int, err error) error {
	return &stepError{fmt.Sprintf("item %d", index), fmt.Sprintf("[%d]", index), err}
}

// Locate splits an error into the steps to the value that it is about, such as .mirrors and [0], and its cause.
func Locate(err error) (path []string, cause error) {
	for step := (*stepError)(nil); errors.As(err, &step); err = step.err {
		path = append(path, step.path)
	}
	return path, err
}

// each calls visit on n and on every key and value below it, and says where the first error arose.
func (n Node) each(visit func(node Node, isKey bool) error) error {
	if err := visit(n, false); err != nil {
		return err
	}
	for i, item := range n.Items {
		if err := item.each(visit); err != nil {
			return InItem(i, err)
		}
	}
	for _, entry := range n.Entries {
		if err := cmp.Or(visit(entry.Key, true), entry.Value.each(visit)); err != nil {
			return entry.Under(err)
		}
	}
	return nil
}

// ErrNotUTF8 is the error for bytes that no quoted string can hold.
var ErrNotUTF8 = errors.New("the text is not valid UTF-8; encode it as base64")

func requireUTF8(n Node) error {
	if !utf8.ValidString(n.Text) {
		return ErrNotUTF8
	}
	return nil
}
