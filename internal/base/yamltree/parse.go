package yamltree

import (
	"errors"
	"io"
	"sort"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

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

	// trailing is why what follows the first document does not parse.
	trailing *Error
}

// Error is why a text could not be read.
type Error struct {
	// Text may quote the document.
	Text, Fix string
	Line      int
	// JSON is set where the text was read as JSON.
	JSON bool
	// Limit is set where the text may be valid, but is more than is checked.
	Limit bool
	// Unsure is set where the real reader may take the text.
	Unsure bool
}

// Parse reads the first document of a text, as go-yaml does.
func Parse(text string) Tree {
	documents, err := decode(text)
	if len(documents) == 0 {
		return Tree{Err: describe(err, text)}
	}
	if size(documents[0], map[*Node]int{}) > MaxNodes {
		return Tree{Err: &Error{Text: "with its aliases expanded it has more than 100,000 nodes", Line: 1, Limit: true}}
	}
	tree := Tree{Root: content(documents[0]), trailing: describe(err, text)}
	if tree.trailing != nil {
		tree.Second = tree.trailing.Line
	} else if len(documents) > 1 {
		tree.Second, tree.SecondIsEmpty = documents[1].Line, content(documents[1]) == nil
	}
	return tree
}

// decode returns a text's first two documents, as far as they parse.
func decode(text string) (documents []*Node, err error) {
	decoder := yaml.NewDecoder(strings.NewReader(text))
	for range 2 {
		var document Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return documents, err
		}
		documents = append(documents, &document)
	}
	return documents, nil
}

func content(document *Node) *Node {
	if len(document.Content) == 0 || TypeOf(document.Content[0]) == Null {
		return nil
	}
	return Resolve(document.Content[0])
}

func describe(err error, text string) *Error {
	if err == nil {
		return nil
	}
	described := &Error{Text: strings.TrimPrefix(err.Error(), "yaml: "), Line: 1, Fix: "check its indentation and quotes"}
	if rest, hasLine := strings.CutPrefix(described.Text, "line "); hasLine {
		number, text, _ := strings.Cut(rest, ": ")
		if line, err := strconv.Atoi(number); err == nil {
			described.Text, described.Line = text, line
		}
	}
	if described.Limit = strings.Contains(described.Text, "exceeded max depth"); described.Limit {
		return described
	}
	// go-yaml names no line, or that on which the enclosing collection starts. The true one is the first that brings the
	// same error about.
	var ends []int
	end := 0
	for line := range strings.Lines(text) {
		end += len(line)
		ends = append(ends, end)
	}
	ends = ends[min(described.Line, len(ends))-1:]
	described.Line += sort.Search(len(ends)-1, func(i int) bool {
		_, again := decode(text[:ends[i]])
		return again != nil && again.Error() == err.Error()
	})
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
