// Package powershell parses a script as Windows PowerShell 5.1 would, and keeps its commands. It never runs anything.
//
// It follows the language's grammar, and is lenient within classes and other blocks that user data seldom has. It makes
// few of the checks that PowerShell runs after a parse.
package powershell

import (
	"strings"
	"unicode"
)

// Script is what is known of a script, up to its first syntax error.
type Script struct {
	Commands []Command
	// Assigned maps a variable's name, in lower case, to the source of each value that it is given.
	Assigned map[string][]string
	// Comments are the bounds of the comments, in bytes.
	Comments [][2]int
	Err      *Error
}

// Command is a call of a cmdlet, a script or a program.
type Command struct {
	Name Word
	Args []Word
	// Guarded is set where the command may never run: in a block, or after an exit.
	Guarded bool
}

// Word is a command's name or one of its arguments.
type Word struct {
	// Text is the value of a Literal, a Parameter's name without its dash, and otherwise the source.
	Text               string
	Literal, Parameter bool
	// Offset is in bytes.
	Offset int
}

// Error is a syntax error. Its text quotes nothing of the script.
type Error struct {
	Text   string
	Offset int
}

// Parse reads a script.
func Parse(text string) Script {
	p := &parser{source: text, script: Script{Assigned: map[string][]string{}}}
	for offset, r := range text {
		p.text, p.offsets = append(p.text, plain(r)), append(p.offsets, offset)
	}
	p.offsets = append(p.offsets, len(text))
	if p.statements(); p.at < len(p.text) {
		p.fail("this bracket closes nothing")
	}
	return p.script
}

// plain maps the typographic quotes and dashes, which PowerShell takes for the plain ones, and the kinds of space.
func plain(r rune) rune {
	switch {
	case r >= '‘' && r <= '‛':
		return '\''
	case r >= '“' && r <= '„':
		return '"'
	case r >= '–' && r <= '―':
		return '-'
	case r == '\r':
		return '\n'
	case r != '\n' && unicode.IsSpace(r):
		return ' '
	case r == end:
		return '?'
	}
	return r
}

// end stands for the end of the text.
const end = 0

// maxDepth is far more nesting than any script has.
const maxDepth = 200

type parser struct {
	source  string
	text    []rune
	offsets []int
	at      int
	script  Script
	// depth counts the open constructs, and blocks those among them that may not run.
	depth, blocks int
	mayHaveLeft   bool
}

// failAt records the first error, and moves to the end so that every loop stops.
func (p *parser) failAt(at int, text string) {
	if p.script.Err == nil {
		p.script.Err = &Error{Text: text, Offset: p.offsets[min(at, len(p.text))]}
	}
	p.at = len(p.text)
}

func (p *parser) fail(text string) { p.failAt(p.at, text) }

// nested runs parse one level deeper.
func (p *parser) nested(parse func()) {
	if p.depth++; p.depth > maxDepth {
		p.fail("it nests too deeply to be checked")
	} else {
		parse()
	}
	p.depth--
}

func (p *parser) peek(ahead int) rune {
	if at := p.at + ahead; at >= 0 && at < len(p.text) {
		return p.text[at]
	}
	return end
}

// among reports whether the next character is one of some.
func (p *parser) among(characters string) bool { return strings.ContainsRune(characters, p.peek(0)) }

func (p *parser) sees(text string) bool {
	for i := range len(text) {
		if p.peek(i) != rune(text[i]) {
			return false
		}
	}
	return true
}

// take passes over the first of the texts that comes next.
func (p *parser) take(texts ...string) bool {
	for _, text := range texts {
		if p.sees(text) {
			p.at += len(text)
			return true
		}
	}
	return false
}

func (p *parser) skip(count int) { p.at = min(p.at+count, len(p.text)) }

func (p *parser) since(start int) string { return p.source[p.offsets[start]:p.offsets[p.at]] }

// space passes over blanks, comments and continued lines.
func (p *parser) space() {
	for {
		start := p.at
		switch {
		case p.take(" ", "` "):
			continue
		case p.take("`\n"):
			if p.source[p.offsets[p.at-1]] == '\r' {
				p.take("\n")
			}
			continue
		case p.take("<#"):
			for !p.take("#>") {
				if p.peek(0) == end {
					p.failAt(start, "this comment is never closed")
					return
				}
				p.at++
			}
		case p.take("#"):
			for p.peek(0) != '\n' && p.peek(0) != end {
				p.at++
			}
		default:
			return
		}
		if last := len(p.script.Comments) - 1; last < 0 || p.script.Comments[last][0] < p.offsets[start] {
			p.script.Comments = append(p.script.Comments, [2]int{p.offsets[start], p.offsets[p.at]})
		}
	}
}

// lines passes over line breaks too.
func (p *parser) lines() {
	for p.space(); p.take("\n"); {
		p.space()
	}
}

// closes takes the bracket that closes the one at open.
func (p *parser) closes(open int, bracket string) {
	switch p.lines(); {
	case p.take(bracket):
	case p.peek(0) == end:
		p.failAt(open, "this bracket is never closed")
	default:
		p.fail("a " + bracket + " is missing here")
	}
}
