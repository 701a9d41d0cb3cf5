package build

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/plumbline-iac/plumbline/internal/base/serialize"
	"github.com/plumbline-iac/plumbline/internal/base/yamltree"
)

// document is user data that remembers which argument each line came from, since the caller never sees the lines.
type document []passage

// passage is whole lines of a document.
type passage struct {
	text string
	// from is nil for lines that are the builder's own.
	from origin
}

// origin traces a fault on a line of a passage.
type origin func(line int, fault string) source

// source is the argument that a line was written from.
type source struct {
	Place
	// settled says that the value is whole, so that no argument that is still unknown could mend a fault in it.
	settled bool
	// hostKey says that the argument is a secret that installs an SSH host key.
	hostKey bool
}

func (d document) String() string {
	var text strings.Builder
	for _, p := range d {
		text.WriteString(p.text)
	}
	return text.String()
}

func (d document) trace(line int, fault string) source {
	for _, p := range d {
		lines := strings.Count(strings.TrimSuffix(p.text, "\n"), "\n") + 1
		if 0 < line && line <= lines && p.from != nil {
			return p.from(line, fault)
		}
		line -= lines
	}
	return source{}
}

// fromValue is the origin of lines that are written from one argument.
func fromValue(at Place) origin { return func(int, string) source { return source{Place: at} } }

// fromText is the origin of an argument's own lines.
func fromText(at Place) origin {
	return func(line int, _ string) source { return source{Place: Place{Argument: at.Argument, Line: line}} }
}

// yamlPath returns the keys and indexes that lead to the innermost value that starts on or before a line.
func yamlPath(text string, line int) []string {
	var path []string
	for node := yamltree.Parse(text).Root; node != nil; {
		var step string
		var inner *yamltree.Node
		for _, entry := range yamltree.Entries(node) {
			if entry.Key.Line <= line {
				step, inner = "."+serialize.Entry{Key: serialize.Text(entry.Key.Value)}.Name(), entry.Value
			}
		}
		for i, item := range yamltree.Items(node) {
			if item.Line <= line {
				step, inner = fmt.Sprintf("[%d]", i), item
			}
		}
		if inner == nil {
			break
		}
		// On one line there is no telling which of a collection's values is meant.
		if path, node = append(path, step), inner; len(node.Content) > 0 && node.Content[len(node.Content)-1].Line == node.Line && node.Style != 0 {
			break
		}
	}
	return path
}

// tomlPath returns the keys that lead to a line of what serialize.TOML wrote, which has a header or a pair on each.
func tomlPath(text string, line int) []string {
	var table, key []string
	for _, content := range strings.Split(text, "\n")[:line] {
		if key = nil; strings.HasPrefix(content, "[") {
			table = strings.Split(strings.Trim(content, "[]"), ".")
		} else if quoted, err := strconv.QuotedPrefix(content); err == nil {
			name, _ := strconv.Unquote(quoted)
			key = []string{name}
		} else if name, _, isPair := strings.Cut(content, " = "); isPair {
			key = []string{name}
		}
	}
	path := slices.Concat(table, key)
	for i, name := range path {
		path[i] = "." + serialize.Entry{Key: serialize.Text(name)}.Name()
	}
	return path
}

// within follows a path into an argument's data, as far as that goes and its keys are not secret.
func within(name string, data serialize.Node, path []string) source {
	found := source{Place: Place{Argument: name}}
	for _, step := range path {
		at := slices.IndexFunc(data.Entries, func(e serialize.Entry) bool { return "."+e.Name() == step })
		index, err := strconv.Atoi(strings.Trim(step, "[]"))
		switch {
		case at >= 0:
			data = data.Entries[at].Value
		case err == nil && index < len(data.Items):
			data = data.Items[index]
		default:
			return found
		}
		found.Keys += step
	}
	found.settled = data.Kind != serialize.Map
	return found
}

// command writes a call in a script, with one value to a line.
type command struct {
	quote func(string) string
	// continuation ends a line that the next goes on from.
	continuation string
	lines        document
}

func (c *command) add(before, value string, from origin) {
	if last := len(c.lines) - 1; last >= 0 {
		c.lines[last].text = strings.TrimSuffix(c.lines[last].text, "\n") + " " + c.continuation + "\n"
		before = "  " + before
	}
	c.lines = append(c.lines, passage{before + c.quote(value) + "\n", from})
}
