// Package tomltext says whether a text is valid TOML, and where it is not.
package tomltext

import (
	"errors"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// maxEntries bounds the parser, whose search for repeated keys is quadratic. 16 KB of settings has under 1,000.
const maxEntries = 10_000

// Error is why a text could not be read.
type Error struct {
	// Text may quote the document.
	Text         string
	Line, Column int
	// Limit is set where the text may be valid, but is more than is checked.
	Limit bool
}

// Check returns nil for valid TOML.
func Check(text string) *Error {
	if max(strings.Count(text, "="), strings.Count(text, "\n")) > maxEntries {
		return &Error{Text: "it has more than 10,000 lines or keys", Line: 1, Limit: true}
	}
	err := toml.Unmarshal([]byte(text), new(map[string]any))
	if err == nil {
		return nil
	}
	described := &Error{Text: strings.TrimPrefix(err.Error(), "toml: "), Line: 1}
	if placed, ok := errors.AsType[*toml.DecodeError](err); ok {
		described.Line, described.Column = placed.Position()
	}
	return described
}
