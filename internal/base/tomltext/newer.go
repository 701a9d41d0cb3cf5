package tomltext

import (
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
)

// This file notes what TOML 1.1 added to 1.0.

func (r *reader) newer(offset int, text string) {
	if r.Newer == nil {
		r.Newer = &Error{Text: text, Offset: offset}
	}
}

// noteLayout looks at what follows the brace and each entry of an inline table.
func (r *reader) noteLayout(table *unstable.Node) {
	gap := func(after *unstable.Node) {
		offset := int(after.Raw.Offset + after.Raw.Length)
		rest, hasComma := strings.CutPrefix(strings.TrimLeft(r.text[offset:], " \t"), ",")
		switch next := strings.TrimLeft(rest, " \t")[0]; {
		case next == '\n' || next == '\r' || next == '#':
			r.newer(offset, "an inline table runs over several lines")
		case next == '}' && hasComma:
			r.newer(offset, "an inline table ends in a comma")
		}
	}
	gap(table)
	for entries := table.Children(); entries.Next(); {
		gap(entries.Node())
	}
}

func (r *reader) noteEscapes(text *unstable.Node) {
	if raw := r.raw(text); strings.HasPrefix(raw, `"`) {
		if raw = strings.ReplaceAll(raw, `\\`, ""); strings.Contains(raw, `\e`) || strings.Contains(raw, `\x`) {
			r.newer(int(text.Raw.Offset), `a string has the escape \e or \x`)
		}
	}
}

func (r *reader) noteSeconds(value *unstable.Node) {
	if _, minutes, isTime := strings.Cut(r.raw(value), ":"); isTime && strings.Index(minutes, ":") != 2 {
		r.newer(int(value.Raw.Offset), "a time has no seconds")
	}
}
