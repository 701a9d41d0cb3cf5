package packconfig

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

// checkSyntax names the place and the likely cause of anything that is not one JSON value.
func checkSyntax(text []byte) error {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(text))
	var err error
	for first := true; err == nil && (first || decoder.StackDepth() > 0); first = false {
		if _, err = decoder.ReadToken(); decoder.StackDepth() > maxDepth {
			return errors.New("it is nested more than 64 levels deep, the limit")
		}
	}
	offset := decoder.InputOffset()
	syntax, isSyntax := errors.AsType[*jsontext.SyntacticError](err)
	if isSyntax {
		offset = min(syntax.ByteOffset, int64(len(text)))
	}
	rest := bytes.TrimLeft(text[offset:], " \t\r\n")
	if err == nil && len(rest) == 0 {
		return nil
	}
	line := 1 + bytes.Count(text[:len(text)-len(rest)], []byte{'\n'})
	first, size := utf8.DecodeRune(rest)
	cause := "it is not valid JSON"
	switch {
	case isSyntax && errors.Is(err, jsontext.ErrDuplicateName):
		cause = fmt.Sprintf("%q is there twice, and Pulumi would drop the first; keep one", syntax.JSONPointer.LastToken())
	case errors.Is(err, io.ErrUnexpectedEOF):
		cause = "the JSON ends in the middle; is a closing bracket missing?"
	case first == utf8.RuneError && size == 1, first == 0:
		cause = "it is not UTF-8; save it as UTF-8"
	case first == '/', first == '#':
		cause = "Pulumi's config is JSON, which has no comments"
	case first == '`':
		cause = "it has a Markdown fence; keep only the JSON inside"
	case first == ',':
		cause = "JSON allows no comma here"
	case first == '\\':
		cause = `a backslash in a JSON string is written \\`
	case first == '\'', first == '“', first == '”':
		cause = "JSON strings take straight double quotes"
	case err == nil:
		cause = "there is text after the end of the JSON"
	}
	return fmt.Errorf("line %d: %s", line, cause)
}
