package serialize

import (
	"fmt"
	"regexp"
	"strings"
	"unicode/utf16"
)

// Quoted returns text in double quotes, in ASCII, with the escapes that YAML and TOML share.
func Quoted(text string) string {
	var out strings.Builder
	out.WriteByte('"')
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			out.WriteString(`\` + string(r))
		case r == '\n':
			out.WriteString(`\n`)
		case r == '\t':
			out.WriteString(`\t`)
		case isPrintable(r):
			out.WriteRune(r)
		case r <= 0xffff:
			fmt.Fprintf(&out, `\u%04X`, r)
		default:
			fmt.Fprintf(&out, `\U%08X`, r)
		}
	}
	out.WriteByte('"')
	return out.String()
}

// ShellWord returns text as one word of a POSIX shell, which takes anything but a NUL.
func ShellWord(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

// EC2Launch finds its tags before PowerShell sees any quotes. Windows PowerShell may read the script in a legacy code
// page, and it ends a string at a typographic quote, so nothing outside ASCII is written either.
var powerShellUnsafe = regexp.MustCompile(`<[/A-Za-z]|[^ -~]`)

// PowerShellString returns an argument whose value is text.
func PowerShellString(text string) string {
	quoted := "'" + strings.ReplaceAll(text, "'", "''") + "'"
	spelt := powerShellUnsafe.ReplaceAllStringFunc(quoted, func(match string) string {
		runes, codes := []rune(match), ""
		for _, unit := range utf16.Encode(runes[:1]) {
			codes += fmt.Sprintf(" + [char]0x%04X", unit)
		}
		return "'" + codes + " + '" + string(runes[1:])
	})
	if spelt == quoted {
		return quoted
	}
	return "(" + spelt + ")"
}

// PlainASCII reports whether text has only printable ASCII, tabs and line feeds.
func PlainASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return !isPrintable(r) && r != '\n' && r != '\t' })
}

func isPrintable(r rune) bool { return ' ' <= r && r <= '~' }
