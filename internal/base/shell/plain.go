package shell

import (
	"slices"
	"strings"
)

// isPlain reports whether a script keeps to a small part of the grammar, and is right within it: simple commands,
// pipes, quotes, variables, here-documents, if, and loops. Most user data does, and this allocates nothing, where a
// syntax tree is many times the script's size. It never says that a script is wrong: the parser decides the rest.
func isPlain(text string) bool {
	s := scanner{rest: text}
	return !strings.Contains(text, "\r") && !strings.Contains(text, "\x00") && s.list("") && s.rest == "" && s.terminator == ""
}

type scanner struct {
	rest  string
	depth int
	// terminator is that of the here-document that starts after this line.
	terminator string
	expands    bool
}

// reserved are the words with a meaning at the start of a command.
var reserved = strings.Fields("if then elif else fi for in while until do done case esac select function time coproc let { } [[ ]] ! @test")

// declarations take only options and assignments.
var declarations = []string{"export", "local", "declare", "readonly", "typeset", "nameref"}

func (s *scanner) take(prefix string) bool {
	if !strings.HasPrefix(s.rest, prefix) {
		return false
	}
	s.rest = s.rest[len(prefix):]
	return true
}

func endsWord(c byte) bool {
	switch c {
	case ' ', '\t', '\n', ';', '&', '|', '<', '>', '(', ')':
		return true
	}
	return false
}

// next returns the text up to the end of a word, whatever quotes it has.
func (s *scanner) next() string {
	for i := range len(s.rest) {
		if endsWord(s.rest[i]) {
			return s.rest[:i]
		}
	}
	return s.rest
}

func (s *scanner) keyword(word string) bool {
	return strings.HasPrefix(s.rest, word) && s.next() == word && s.take(word)
}

// blanks passes over white space and a comment within a line.
func (s *scanner) blanks() {
	for more := true; more; {
		more = s.take(" \\\n") || s.take(" ") || s.take("\t")
	}
	if strings.HasPrefix(s.rest, "#") {
		// The parser and bash differ on a comment that ends in a backslash.
		if comment, _, _ := strings.Cut(s.rest, "\n"); !strings.HasSuffix(comment, `\`) {
			s.rest = s.rest[len(comment):]
		}
	}
}

func (s *scanner) lines() bool {
	for s.blanks(); s.take("\n"); s.blanks() {
		if s.terminator != "" && !s.hereDocument() {
			return false
		}
	}
	return true
}

// list reads one statement or more, up to one of the closers. The empty one is a parenthesis or the end.
func (s *scanner) list(closers ...string) bool {
	const deepest = 50
	if s.depth++; s.depth > deepest {
		return false
	}
	for count := 0; s.lines(); count++ {
		if word := s.next(); slices.Contains(closers, word) && (word != "" || s.rest == "" || s.rest[0] == ')') {
			s.depth--
			return count > 0
		}
		if !s.pipelines() || !s.take(";") && s.rest != "" && s.rest[0] != '\n' && s.rest[0] != ')' {
			return false
		}
	}
	return false
}

func (s *scanner) pipelines() bool {
	if s.take("! ") {
		s.blanks()
	}
	for s.command() {
		if s.blanks(); !s.take("&&") && !s.take("||") && !s.take("|") {
			return true
		}
		if !s.lines() {
			return false
		}
	}
	return false
}

func (s *scanner) command() bool {
	switch {
	case s.keyword("if"):
		for more := true; more; more = s.keyword("elif") {
			if !s.list("then") || !s.keyword("then") || !s.list("elif", "else", "fi") {
				return false
			}
		}
		return (!s.keyword("else") || s.list("fi")) && s.keyword("fi")
	case s.keyword("while"), s.keyword("until"):
		return s.list("do") && s.body()
	case s.take("for "):
		name := leadingName(s.rest)
		if name == "" || !s.take(name) || !s.take(" in ") {
			return false
		}
		for s.blanks(); s.word(); {
			s.blanks()
		}
		return (s.take(";") || strings.HasPrefix(s.rest, "\n")) && s.lines() && s.body()
	}
	return s.simple()
}

func (s *scanner) body() bool { return s.keyword("do") && s.list("done") && s.keyword("done") }

func (s *scanner) simple() bool {
	program := ""
	for count := 0; ; count++ {
		s.blanks()
		word := s.next()
		name := leadingName(word)
		assigns := name != "" && strings.HasPrefix(word[len(name):], "=")
		switch {
		case word == "" && !strings.HasPrefix(s.rest, ">") && !strings.HasPrefix(s.rest, "<"):
			return count > 0
		case word == "":
			if program == "" || slices.Contains(declarations, program) || !s.redirection() {
				return false
			}
			continue
		case program == "" && !assigns:
			if program = word; slices.Contains(reserved, word) || word != "[" && strings.ContainsAny(word, "[=") {
				return false
			}
		case !assigns && name != word && word[0] != '-' && slices.Contains(declarations, program):
			return false
		}
		if !s.word() {
			return false
		}
	}
}

func (s *scanner) redirection() bool {
	if !s.take("<<") {
		_ = s.take(">>") || s.take(">&") || s.take(">") || s.take("<")
		s.blanks()
		// A number before a further redirection is not this one's file.
		return s.word() && !strings.HasPrefix(s.rest, ">") && !strings.HasPrefix(s.rest, "<")
	}
	s.take(" ")
	word := s.next()
	name := leadingName(strings.TrimLeft(word, `'"`))
	if s.terminator != "" || name == "" || word != name && word != "'"+name+"'" && word != `"`+name+`"` {
		return false
	}
	s.terminator, s.expands = name, word == name
	return s.take(word)
}

func (s *scanner) hereDocument() bool {
	for s.rest != "" {
		var line string
		if line, s.rest, _ = strings.Cut(s.rest, "\n"); line == s.terminator {
			s.terminator = ""
			return true
		}
		for text := (scanner{rest: line, depth: s.depth}); s.expands && text.rest != ""; {
			if !text.character() {
				return false
			}
		}
	}
	return false
}

// word reads one word. If it fails, it leaves the text as it was, on which the caller then fails too.
func (s *scanner) word() bool {
	start, ok := s.rest, !strings.HasPrefix(s.rest, "#")
	for ok && s.rest != "" && !endsWord(s.rest[0]) {
		switch {
		case s.take("'"):
			_, s.rest, ok = strings.Cut(s.rest, "'")
		case s.take(`"`):
			for ok && !s.take(`"`) {
				ok = s.rest != "" && s.character()
			}
		default:
			ok = s.character()
		}
	}
	if ok = ok && len(s.rest) < len(start) && !strings.HasPrefix(s.rest, "#"); !ok {
		s.rest = start
	}
	return ok
}

// isInert covers most of the characters that mean nothing to a shell.
func isInert(c byte) bool {
	return c >= 'a' && c <= 'z' || c >= '+' && c <= ':' || c >= 'A' && c <= 'Z' || c == '_'
}

// character reads a character of text that expands, with what it starts.
func (s *scanner) character() bool {
	c, length := s.rest[0], 1
	for isInert(c) && length < len(s.rest) && isInert(s.rest[length]) {
		length++
	}
	switch s.rest = s.rest[length:]; c {
	case '`':
		return false
	case '\\':
		return s.rest != "" && s.rest[0] != '\n' && s.take(s.rest[:1])
	case '$':
		return s.expansion()
	}
	return true
}

func (s *scanner) expansion() bool {
	switch {
	case s.take("("):
		return s.terminator == "" && s.list("") && s.terminator == "" && s.take(")")
	case s.take("{"):
		name := leadingName(s.rest)
		if s.take(name); s.take(":-") {
			s.take(leadingName(s.rest))
		}
		return name != "" && s.take("}")
	}
	return leadingName(s.rest) != "" || s.rest != "" && strings.IndexByte("0123456789?@*", s.rest[0]) >= 0
}
