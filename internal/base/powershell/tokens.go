package powershell

import (
	"slices"
	"strings"
	"unicode"
)

func isNameCharacter(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

// endsWord reports whether a character ends a bare word.
func endsWord(r rune) bool { return r == end || strings.ContainsRune(" \n{}();,|&", r) }

// name takes letters, digits and underscores, and returns them in lower case.
func (p *parser) name() string {
	start := p.at
	for isNameCharacter(p.peek(0)) {
		p.at++
	}
	return strings.ToLower(p.since(start))
}

// keyword takes one of the words, if it stands next as a word of its own.
func (p *parser) keyword(words ...string) bool {
	start := p.at
	if name := p.name(); endsWord(p.peek(0)) && slices.Contains(words, name) {
		return true
	}
	p.at = start
	return false
}

// variable takes a variable, whose $ or @ is next, and reports whether there was one.
func (p *parser) variable() bool {
	start := p.at
	switch next := p.peek(1); {
	case next == '{':
		for p.at += 2; !p.take("}"); p.skip(1) {
			if p.peek(0) == end || p.peek(0) == '{' {
				p.failAt(start, "this variable's brace is never closed")
				return true
			}
			p.take("`")
		}
		if p.at == start+len("${}") {
			p.failAt(start, "this variable has no name")
		}
	case next == '$' || next == '^' || next == '?':
		p.at += 2
	case isNameCharacter(next) || next == ':' && p.peek(2) != ':':
		for p.at++; isNameCharacter(p.peek(0)) || p.among("?") || p.among(":") && p.peek(1) != ':'; {
			p.at++
		}
		if name := p.since(start); strings.IndexByte(name, ':') == len(name)-1 {
			p.failAt(start, "a colon after a variable needs braces around the name, as in ${name}:")
		}
	default:
		return false
	}
	return true
}

// expansion takes what a $ starts in expandable text, and reports whether it was more than the character.
func (p *parser) expansion() bool {
	if p.sees("$(") {
		p.subexpression()
		return true
	}
	if p.variable() {
		return true
	}
	p.at++
	return false
}

// quoted takes a string, whose quote is next, and returns its value if it has nothing to expand.
func (p *parser) quoted() (value string, literal bool) {
	start, quote := p.at, p.peek(0)
	var text strings.Builder
	for p.at, literal = p.at+1, true; ; {
		switch r := p.peek(0); {
		case r == end:
			p.failAt(start, "this string is never closed")
			return "", false
		case r == quote && p.peek(1) != quote:
			p.at++
			return text.String(), literal
		case r == quote:
			text.WriteRune(r)
			p.at += 2
		case quote == '"' && r == '`':
			literal = false
			p.skip(2)
		case quote == '"' && r == '$':
			literal = !p.expansion() && literal
			text.WriteByte('$')
		default:
			p.at++
			text.WriteString(p.since(p.at - 1))
		}
	}
}

// hereString takes a here-string, whose @ is next.
func (p *parser) hereString() {
	start, quote := p.at, string(p.peek(1))
	for p.at += 2; p.sees(" "); {
		p.at++
	}
	if !p.sees("\n") {
		p.fail("text follows the start of a here-string on its line")
	}
	for !p.take("\n" + quote + "@") {
		switch {
		case p.peek(0) == end:
			p.failAt(start, "this here-string never ends; its "+quote+"@ must start a line")
			return
		case quote == `"` && p.sees("$"):
			p.expansion()
		case quote == `"` && p.sees("`") && p.peek(1) != '\n':
			p.skip(2)
		default:
			p.at++
		}
	}
}

// bareWord takes the rest of a word in a command, and reports whether it stands for itself.
func (p *parser) bareWord() (literal bool) {
	for literal = true; !endsWord(p.peek(0)); {
		switch p.peek(0) {
		case '`':
			p.skip(2)
		case '"', '\'':
			p.quoted()
		case '$':
			p.expansion()
		default:
			p.at++
			continue
		}
		literal = false
	}
	return literal
}

// number takes a number, if the next word is one.
func (p *parser) number() bool {
	start := p.at
	digits := func(set string) {
		for p.among(set) {
			p.at++
		}
	}
	const decimal = "0123456789"
	if p.take("0x", "0X") {
		digits(decimal + "abcdefABCDEF")
	} else {
		if digits(decimal); p.sees(".") && !p.sees("..") && (p.at > start || unicode.IsDigit(p.peek(1))) {
			p.at++
			digits(decimal)
		}
		if p.at > start && p.take("e+", "e-", "E+", "E-", "e", "E") {
			digits(decimal)
		}
	}
	if p.at > start {
		suffix := p.name()
		if slices.Contains([]string{"", "l", "d", "kb", "mb", "gb", "tb", "pb"}, suffix) && (endsWord(p.peek(0)) || p.among("!#%*+-./<=>]")) {
			return true
		}
	}
	p.at = start
	return false
}

// redirection takes a redirection with its file, if one is next.
func (p *parser) redirection() bool {
	if p.sees("<") {
		p.fail("PowerShell has no < operator")
		return false
	}
	if p.among("123456*") && p.peek(1) == '>' {
		if p.at++; p.take(">&1") {
			return true
		}
	}
	if !p.take(">>", ">") {
		return false
	}
	if p.space(); p.endsCommand() || p.among("<>,&") {
		p.fail("a redirection needs a file")
	}
	p.argument()
	return true
}
