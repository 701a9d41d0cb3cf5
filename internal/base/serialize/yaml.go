package serialize

import (
	"errors"
	"regexp"
	"strings"
)

// maxYAMLKey is how far a YAML parser looks for the colon after a key.
const maxYAMLKey = 1024

var (
	yamlWord    = regexp.MustCompile(`^[A-Za-z/][A-Za-z0-9_./-]*$`)
	yamlKeyword = regexp.MustCompile(`^(?i:y|n|yes|no|on|off|true|false|null)$`)
	// Parsers differ on a block that starts with white space, has a line of nothing else, or ends in blank lines.
	unfitForBlock = regexp.MustCompile(`^\s|\n[ \t]+(\n|$)|\n\n$`)
)

// YAML writes a document, in ASCII, that YAML 1.1 and 1.2 read alike.
func YAML(root Node) (string, error) {
	err := root.each(func(n Node, isKey bool) error {
		if isKey && len(yamlScalar(n)) >= maxYAMLKey {
			return errors.New("the key is longer than YAML allows")
		}
		return requireUTF8(n)
	})
	if err != nil {
		return "", err
	}
	var out yamlWriter
	if root.Kind == String {
		return Quoted(root.Text) + "\n", nil
	}
	out.value(root, "")
	return out.String(), nil
}

type yamlWriter struct{ strings.Builder }

// value writes n from where the line stands; its further lines start with indent.
func (w *yamlWriter) value(n Node, indent string) {
	switch {
	case len(n.Items) > 0:
		for i, item := range n.Items {
			w.startLine(i, indent, "- ")
			w.value(item, indent+"  ")
		}
	case len(n.Entries) > 0:
		for i, entry := range n.Entries {
			w.startLine(i, indent, yamlScalar(entry.Key)+":")
			if entry.Value.Kind >= List && !entry.Value.Empty() {
				w.WriteString("\n" + indent + " ")
			}
			w.WriteString(" ")
			w.value(entry.Value, indent+"  ")
		}
	case strings.Contains(n.Text, "\n") && PlainASCII(n.Text) && !unfitForBlock.MatchString(n.Text):
		w.block(n.Text, indent)
	default:
		w.WriteString(yamlScalar(n) + "\n")
	}
}

func (w *yamlWriter) startLine(index int, indent, text string) {
	if index > 0 {
		w.WriteString(indent)
	}
	w.WriteString(text)
}

func (w *yamlWriter) block(text, indent string) {
	text, endsInNewline := strings.CutSuffix(text, "\n")
	if endsInNewline {
		w.WriteString("|\n")
	} else {
		w.WriteString("|-\n")
	}
	for line := range strings.SplitSeq(text, "\n") {
		if line != "" {
			w.WriteString(indent + line)
		}
		w.WriteString("\n")
	}
}

func yamlScalar(n Node) string {
	switch {
	case n.Kind == Null:
		return "null"
	case n.Kind == List:
		return "[]"
	case n.Kind == Map:
		return "{}"
	case n.Kind == String && (!yamlWord.MatchString(n.Text) || yamlKeyword.MatchString(n.Text)):
		return Quoted(n.Text)
	}
	return n.Text
}
