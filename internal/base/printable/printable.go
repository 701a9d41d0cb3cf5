// Package printable makes users' text safe to show on a terminal.
package printable

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// logCommand matches what a CI runner obeys in a job's output: GitHub's ::name:: at the start of a line, and anywhere its
// older ##[name], Azure's ##vso[ and TeamCity's ##teamcity[.
var logCommand = regexp.MustCompile(`^[\pZ]*::|##[A-Za-z]*\[`)

// Line escapes line breaks, control and direction characters, the Pulumi CLI's colour directives and CI runners' commands.
func Line(text string) string {
	if strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' }) {
		text = graphic(text)
	}
	if strings.Contains(text, "##") || strings.HasPrefix(strings.TrimSpace(text), "::") {
		text = logCommand.ReplaceAllStringFunc(text, commandEscapes.Replace)
	}
	return strings.ReplaceAll(text, "<{%", `<{\x25`)
}

var commandEscapes = strings.NewReplacer("::", `\x3a:`, "##", `#\x23`)

func graphic(text string) string {
	var out strings.Builder
	for _, r := range text {
		if unicode.IsGraphic(r) {
			out.WriteRune(r)
			continue
		}
		quoted := strconv.QuoteRune(r)
		out.WriteString(quoted[1 : len(quoted)-1])
	}
	return out.String()
}

// Shorten cuts text to at most limit characters and an ellipsis.
func Shorten(text string, limit int) string {
	if utf8.RuneCountInString(text) <= limit {
		return text
	}
	return string([]rune(text)[:limit]) + "..."
}

// LowerASCII folds case and keeps offsets, which strings.ToLower does not.
func LowerASCII(text string) string {
	lower := []byte(text)
	for i, b := range lower {
		if 'A' <= b && b <= 'Z' {
			lower[i] = b + 'a' - 'A'
		}
	}
	return string(lower)
}
