package yamltree

import (
	"encoding/json"
	"errors"
	"strings"

	"go.yaml.in/yaml/v3"
)

// ParseKubernetes reads a text as Kubernetes's decoder does: as JSON if it starts with a brace, and otherwise as YAML
// that it turns into JSON.
func ParseKubernetes(text string) Tree {
	if strings.HasPrefix(strings.TrimSpace(text), "{") {
		return parseJSON(text)
	}
	tree := Parse(text)
	if key := unfitKey(tree.Root); key != nil {
		return Tree{Err: &Error{Text: "a key is " + string(TypeOf(key)), Fix: "put the text in quotes", Line: key.Line}}
	}
	return tree
}

// unfitKey returns the first key that JSON has no place for.
func unfitKey(node *Node) *Node {
	if node == nil {
		return nil
	}
	for i, child := range node.Content {
		if kind := TypeOf(child); node.Kind == yaml.MappingNode && i%2 == 0 && (kind == Map || kind == List || kind == Null) {
			return child
		}
		if key := unfitKey(child); key != nil {
			return key
		}
	}
	return nil
}

// parseJSON builds the tree itself, since go-yaml refuses some JSON: \/, surrogate pairs, a line break before a colon.
func parseJSON(text string) Tree {
	if syntax, failed := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(text), new(json.RawMessage))); failed {
		return Tree{Err: &Error{
			Text: syntax.Error(), Line: 1 + strings.Count(text[:max(syntax.Offset-1, 0)], "\n"), JSON: true,
			Fix: "write strict JSON, with no comments and no comma before a closing bracket, or YAML without the outer braces",
		}}
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	open := []*Node{{}}
	for line, start, count := 1, 0, 0; ; count++ {
		token, err := decoder.Token()
		if err != nil { // the end, as the text is valid
			return Tree{Root: open[0].Content[0]}
		}
		if count > MaxNodes {
			return Tree{Err: &Error{Text: "it has more than 100,000 nodes", Line: 1, JSON: true, Limit: true}}
		}
		source := text[start:decoder.InputOffset()]
		line, start = line+strings.Count(source, "\n"), start+len(source)
		node, parent := &Node{Kind: yaml.ScalarNode, Line: line}, open[len(open)-1]
		switch value, isString := token.(string); {
		case token == json.Delim('}'), token == json.Delim(']'):
			open = open[:len(open)-1]
			continue
		case token == json.Delim('{'):
			node.Kind, open = yaml.MappingNode, append(open, node)
		case token == json.Delim('['):
			node.Kind, open = yaml.SequenceNode, append(open, node)
		case isString:
			node.Value, node.Tag, node.Style = value, "!!str", yaml.DoubleQuotedStyle
		default:
			node.Value = strings.TrimLeft(source, " \t\r\n,:")
		}
		parent.Content = append(parent.Content, node)
	}
}
