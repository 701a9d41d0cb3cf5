// Package tomltext reads TOML with positions, in time that grows linearly. It keeps the tables itself, since go-toml
// searches a list for each repeated key.
package tomltext

import (
	"errors"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// Kind is the type of a value. Its value is its name in messages.
type Kind string

// The kinds.
const (
	String  Kind = "a string"
	Integer Kind = "a whole number"
	Float   Kind = "a fraction"
	Boolean Kind = "a boolean"
	Date    Kind = "a date"
	Array   Kind = "an array"
	Table   Kind = "a table"
)

// Node is a value.
type Node struct {
	Kind Kind
	// Key is its name in its table. Offset is where that first stands, or where an item of an array does.
	Key    string
	Offset int
	// Text is a scalar's value, and Raw how it is written.
	Text, Raw string
	// Children are a table's values or an array's items, in order.
	Children []*Node

	byKey  map[string]*Node
	origin origin
}

// origin is how a table or an array came to be, which decides what may add to it.
type origin int

const (
	literal origin = iota
	// implied is a table that only a longer header names.
	implied
	header
	dotted
)

// Get descends through keys, and returns nil where there is no value.
func (n *Node) Get(keys ...string) *Node {
	for _, key := range keys {
		if n == nil {
			break
		}
		n = n.byKey[key]
	}
	return n
}

func (n *Node) add(child *Node) *Node {
	if n.byKey == nil {
		n.byKey = map[string]*Node{}
	}
	n.byKey[child.Key], n.Children = child, append(n.Children, child)
	return child
}

// Document is a parsed text. When Err is set, the rest is empty.
type Document struct {
	Root *Node
	Err  *Error
	// Newer is the first thing that TOML 1.1 allows and 1.0 does not.
	Newer *Error
	// QuotedHeaders are the offsets of table headers that have a key in quotes.
	QuotedHeaders []int
}

// Error is why a text could not be read.
type Error struct {
	// Text may quote the document.
	Text   string
	Offset int
}

// Parse reads a text of TOML 1.1.
func Parse(text string) Document {
	r := reader{text: text, Document: Document{Root: &Node{Kind: Table}}}
	var parser unstable.Parser
	parser.Reset([]byte(text))
	for table := r.Root; r.Err == nil && parser.NextExpression(); {
		if expression := parser.Expression(); expression.Kind == unstable.KeyValue {
			r.keyValue(table, expression)
		} else {
			table = r.header(expression)
		}
	}
	if err, failed := errors.AsType[*unstable.ParserError](parser.Error()); failed {
		// The highlight is a slice of the parser's data, or else empty at its end.
		r.fail(min(cap(parser.Data())-cap(err.Highlight), len(text)), err.Message)
	}
	if r.Err != nil {
		return Document{Err: r.Err}
	}
	return r.Document
}

type reader struct {
	Document
	text string
}

func (r *reader) fail(offset int, text string) {
	if r.Err == nil {
		r.Err = &Error{Text: text, Offset: offset}
	}
}

func (r *reader) raw(node *unstable.Node) string { return r.text[node.Raw.Offset:][:node.Raw.Length] }

// descend follows all of an expression's keys but the last, and returns that as a new table of the given origin.
func (r *reader) descend(table *Node, expression *unstable.Node, made origin) (parent, last *Node) {
	for keys := expression.Key(); keys.Next(); {
		key := keys.Node()
		r.noteEscapes(key)
		if last != nil {
			table = r.enter(table, last)
		}
		last = &Node{Kind: Table, Key: string(key.Data), Offset: int(key.Raw.Offset), origin: made}
		if made == implied && strings.ContainsAny(r.raw(key)[:1], `"'`) {
			r.QuotedHeaders = append(r.QuotedHeaders, last.Offset)
		}
	}
	return table, last
}

// enter returns the table that one step of a key names, which is that step if it is new.
func (r *reader) enter(table, step *Node) *Node {
	switch found := table.byKey[step.Key]; {
	case found == nil:
		return table.add(step)
	case found.origin == literal, found.origin == header && step.origin == dotted:
		r.repeated(step)
		return step
	case found.Kind == Array:
		return found.Children[len(found.Children)-1]
	default:
		if step.origin == dotted {
			found.origin = dotted
		}
		return found
	}
}

func (r *reader) repeated(key *Node) {
	r.fail(key.Offset, "key "+strconv.Quote(key.Key)+" is already defined")
}

func (r *reader) header(expression *unstable.Node) *Node {
	parent, table := r.descend(r.Root, expression, implied)
	table.origin = header
	switch found, inArray := parent.byKey[table.Key], expression.Kind == unstable.ArrayTable; {
	case found == nil && inArray:
		parent.add(&Node{Kind: Array, Key: table.Key, Offset: table.Offset, Children: []*Node{table}, origin: header})
	case found == nil:
		parent.add(table)
	case inArray && found.Kind == Array && found.origin == header:
		found.Children = append(found.Children, table)
	case !inArray && found.origin == implied:
		found.origin = header
		return found
	default:
		r.repeated(table)
	}
	return table
}

func (r *reader) keyValue(table *Node, expression *unstable.Node) {
	parent, node := r.descend(table, expression, dotted)
	if parent.byKey[node.Key] != nil {
		r.repeated(node)
	}
	r.value(parent.add(node), expression.Value())
}

var kinds = map[unstable.Kind]Kind{
	unstable.String: String, unstable.Integer: Integer, unstable.Float: Float, unstable.Bool: Boolean, unstable.Array: Array, unstable.InlineTable: Table,
	unstable.LocalDate: Date, unstable.LocalTime: Date, unstable.LocalDateTime: Date, unstable.DateTime: Date,
}

func (r *reader) value(node *Node, value *unstable.Node) {
	node.Kind, node.origin, node.Text, node.Raw = kinds[value.Kind], literal, string(value.Data), r.raw(value)
	switch node.Kind {
	case Array:
		for items := value.Children(); items.Next(); {
			// The parser gives an array no place of its own.
			item := &Node{Offset: max(node.Offset, int(items.Node().Raw.Offset))}
			node.Children = append(node.Children, item)
			r.value(item, items.Node())
		}
	case Table:
		r.noteLayout(value)
		for entries := value.Children(); entries.Next(); {
			r.keyValue(node, entries.Node())
		}
	case String:
		r.noteEscapes(value)
	case Integer, Float, Date:
		r.noteSeconds(value)
		// The parser leaves ranges to the decoder.
		if _, err := strconv.Atoi(node.Raw); err != nil {
			if err := toml.Unmarshal([]byte("v="+node.Raw), new(map[string]any)); err != nil {
				r.fail(int(value.Raw.Offset), strings.TrimPrefix(err.Error(), "toml: "))
			}
		}
	}
}
