package powershell

import (
	"slices"
	"strings"
)

// statements reads up to a closing bracket or the end.
func (p *parser) statements() {
	for {
		for p.lines(); p.take(";"); {
			p.lines()
		}
		if p.peek(0) == end || p.among("})") {
			return
		}
		p.statement()
	}
}

func (p *parser) statement() {
	p.nested(func() {
		if p.sees(":") && isNameCharacter(p.peek(1)) {
			p.bareWord() // a loop's label
			p.lines()
		}
		if !p.compound() {
			p.pipeline()
		}
	})
}

// compound reads a statement that starts with a keyword, and reports whether there was one.
func (p *parser) compound() bool {
	switch {
	case p.keyword("if"):
		p.conditional()
	case p.keyword("while"):
		p.condition()
		p.block()
	case p.keyword("do"):
		if p.block(); !p.follows("while", "until") {
			p.fail("do needs a while or an until after its block")
		}
		p.condition()
	case p.keyword("for"):
		p.parenthesised(p.statements)
		p.block()
	case p.keyword("foreach"):
		p.parenthesised(p.iteration)
		p.block()
	case p.keyword("switch"):
		p.switchClauses()
	case p.keyword("try"):
		p.handlers()
	case p.keyword("function", "filter"):
		p.function()
	case p.keyword("param"):
		p.parenthesised(p.parameters)
	case p.keyword("trap", "begin", "process", "end", "dynamicparam"):
		if p.lines(); p.sees("[") {
			p.typeName()
		}
		p.block()
	case p.keyword("class", "enum", "configuration", "workflow", "data"):
		p.opaque()
	case p.keyword("exit", "return", "throw", "break", "continue"):
		p.mayHaveLeft = true
		if p.space(); !p.endsCommand() {
			p.pipeline()
		}
	// PowerShell parses these as commands, and then finds none of the name.
	case p.keyword("else", "elseif", "catch", "finally"):
		p.fail("this keyword follows no if or try")
	default:
		return false
	}
	return true
}

// follows takes a keyword that goes on with a statement, on this line or a later one.
func (p *parser) follows(words ...string) bool {
	start := p.at
	if p.lines(); p.keyword(words...) {
		return true
	}
	if p.script.Err == nil {
		p.at = start
	}
	return false
}

func (p *parser) conditional() {
	for more := true; more; more = p.follows("elseif") {
		p.condition()
		p.block()
	}
	if p.follows("else") {
		p.block()
	}
}

func (p *parser) condition() { p.parenthesised(p.pipeline) }

func (p *parser) parenthesised(inside func()) { p.bracketed("(", ")", inside) }

func (p *parser) bracketed(opening, closing string, inside func()) {
	p.lines()
	open := p.at
	if !p.take(opening) {
		p.fail("a " + opening + " is missing here")
	}
	p.lines()
	p.nested(inside)
	p.closes(open, closing)
}

func (p *parser) block() {
	p.blocks++
	p.bracketed("{", "}", p.statements)
	p.blocks--
}

func (p *parser) iteration() {
	if !p.sees("$") || !p.variable() || !p.follows("in") {
		p.fail("foreach needs a variable and then in")
	}
	p.lines()
	p.pipeline()
}

func (p *parser) switchClauses() {
	fromFile := false
	for p.lines(); p.take("-"); p.lines() {
		written := p.name()
		abbreviates := func(option string) bool { return written != "" && strings.HasPrefix(option, written) }
		switch {
		case abbreviates("file"):
			p.lines()
			p.argument()
			fromFile = true
		case !slices.ContainsFunc([]string{"regex", "wildcard", "exact", "casesensitive"}, abbreviates):
			p.fail("switch has no such option")
		}
	}
	if !fromFile {
		p.condition()
	}
	p.bracketed("{", "}", func() {
		defaults := 0
		for more := true; more; more = p.peek(0) != end && !p.sees("}") {
			if p.keyword("default") {
				if defaults++; defaults > 1 {
					p.fail("the switch has a default already")
				}
			} else {
				p.argument()
			}
			p.block()
			for p.lines(); p.take(";"); {
				p.lines()
			}
		}
	})
}

func (p *parser) handlers() {
	p.block()
	handled := false
	for ; p.follows("catch"); handled = true {
		for p.lines(); p.sees("["); p.lines() {
			p.typeName()
			p.lines()
			p.take(",")
		}
		p.block()
	}
	if p.follows("finally") {
		p.block()
	} else if !handled {
		p.fail("try needs a catch or a finally after its block")
	}
}

func (p *parser) function() {
	if p.lines(); endsWord(p.peek(0)) || p.among(`$"'@`) {
		p.fail("the function has no name")
	}
	p.bareWord()
	if p.lines(); p.sees("(") {
		p.parenthesised(p.parameters)
	}
	p.block()
}

func (p *parser) parameters() {
	for more := !p.sees(")"); more; more = p.take(",") {
		for p.lines(); p.sees("["); p.lines() {
			p.typeName()
		}
		if !p.sees("$") || !p.variable() {
			p.fail("a parameter is missing here")
		}
		if p.lines(); p.take("=") {
			p.lines()
			p.expression(false)
		}
		p.lines()
	}
}

// opaque passes over a declaration, up to the brace that closes its body.
func (p *parser) opaque() {
	for depth := 0; p.peek(0) != end; p.space() {
		switch {
		case p.sees(`@"`), p.sees("@'"):
			p.hereString()
		case p.among(`"'`):
			p.quoted()
		case p.take("{"):
			depth++
		case p.take("}"):
			if depth--; depth <= 0 {
				return
			}
		default:
			p.skip(1)
		}
	}
	p.fail("a declaration is never closed")
}
