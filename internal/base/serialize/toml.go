package serialize

import (
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var tomlBareKey = regexp.MustCompile(`^[A-Za-z0-9_-]+$`)

// TOML writes a Map, in ASCII, with each table once and no quoted key in a table's header. Null values are left out.
func TOML(root Node) (string, error) {
	err := root.each(func(n Node, _ bool) error {
		if slices.ContainsFunc(n.Items, func(item Node) bool { return item.Kind == Null }) {
			return errors.New("a list in TOML cannot hold null")
		}
		if _, err := strconv.ParseInt(n.Text, 10, 64); n.Kind == Int && err != nil {
			return errors.New("the number is too large for TOML")
		}
		return requireUTF8(n)
	})
	if err != nil {
		return "", err
	}
	return strings.Join(tomlTables(root, nil, false), "\n"), nil
}

// tomlTables returns the table at path and then those below it, each as its own lines.
func tomlTables(table Node, path []string, inList bool) []string {
	var own string
	var below []string
	for _, entry := range table.Entries {
		value, bare := entry.Value, tomlBareKey.MatchString(entry.Key.Text)
		inner := append(slices.Clip(path), entry.Key.Text)
		switch {
		case value.Kind == Null:
		case bare && value.Kind == Map:
			below = append(below, tomlTables(value, inner, false)...)
		case bare && len(value.Items) > 0 && !slices.ContainsFunc(value.Items, func(item Node) bool { return item.Kind != Map }):
			for _, item := range value.Items {
				below = append(below, tomlTables(item, inner, true)...)
			}
		default:
			own += tomlPair(entry) + "\n"
		}
	}
	header := "[" + strings.Join(path, ".") + "]"
	switch {
	case inList:
		own = "[" + header + "]\n" + own
	case own == "" && len(below) > 0:
		return below
	case len(path) > 0:
		own = header + "\n" + own
	}
	return append([]string{own}, below...)
}

func tomlPair(entry Entry) string {
	key := entry.Key.Text
	if !tomlBareKey.MatchString(key) {
		key = Quoted(key)
	}
	return key + " = " + tomlInline(entry.Value)
}

func tomlInline(n Node) string {
	var inner []string
	switch n.Kind {
	case String:
		if strings.ContainsAny(n.Text, `"\`) && fitsTOMLLiteral(n.Text) {
			return "'" + n.Text + "'"
		}
		return Quoted(n.Text)
	case List:
		floats := allNumbers(n) && slices.ContainsFunc(n.Items, func(item Node) bool { return item.Kind == Float })
		for _, item := range n.Items {
			if floats && item.Kind == Int {
				item.Text += ".0"
			}
			inner = append(inner, tomlInline(item))
		}
		return "[" + strings.Join(inner, ", ") + "]"
	case Map:
		for _, entry := range n.Entries {
			if entry.Value.Kind != Null {
				inner = append(inner, tomlPair(entry))
			}
		}
		return "{" + strings.Join(inner, ", ") + "}"
	default:
		return n.Text
	}
}

func fitsTOMLLiteral(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r == '\'' || !isPrintable(r) })
}

func allNumbers(list Node) bool {
	return !slices.ContainsFunc(list.Items, func(item Node) bool { return item.Kind != Int && item.Kind != Float })
}
