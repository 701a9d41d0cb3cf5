package serialize

import (
	"fmt"
	"strings"
	"unicode/utf16"
)

// JSON writes a document on one line, in ASCII.
func JSON(root Node) (string, error) {
	if err := root.each(func(n Node, _ bool) error { return requireUTF8(n) }); err != nil {
		return "", err
	}
	return jsonValue(root), nil
}

func jsonValue(n Node) string {
	var inner []string
	switch n.Kind {
	case Null:
		return "null"
	case String:
		return jsonString(n.Text)
	case List:
		for _, item := range n.Items {
			inner = append(inner, jsonValue(item))
		}
		return "[" + strings.Join(inner, ",") + "]"
	case Map:
		for _, entry := range n.Entries {
			inner = append(inner, jsonString(entry.Key.Text)+":"+jsonValue(entry.Value))
		}
		return "{" + strings.Join(inner, ",") + "}"
	default:
		return n.Text
	}
}

func jsonString(text string) string {
	var out strings.Builder
	for _, unit := range utf16.Encode([]rune(text)) {
		switch r := rune(unit); {
		case r == '"' || r == '\\':
			out.WriteString(`\` + string(r))
		case isPrintable(r):
			out.WriteRune(r)
		default:
			fmt.Fprintf(&out, `\u%04X`, unit)
		}
	}
	return `"` + out.String() + `"`
}
