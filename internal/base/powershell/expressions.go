package powershell

import (
	"slices"
	"strings"
	"unicode"
)

var (
	comparisons     = strings.Fields("eq ne gt ge lt le like notlike match notmatch replace contains notcontains in notin split")
	binaryOperators = strings.Fields("and or xor band bor bxor shl shr is isnot as f join")
	unaryOperators  = strings.Fields("not bnot split isplit csplit join")
)

func (p *parser) startsExpression() bool {
	start := p.at
	defer func() { p.at = start }()
	if p.sees("-") && unicode.IsLetter(p.peek(1)) {
		p.at++
		return slices.Contains(unaryOperators, p.name())
	}
	if p.sees("$") {
		return isNameCharacter(p.peek(1)) || strings.ContainsRune("({$^?:", p.peek(1))
	}
	return p.among(`@([{"'-+,`) || p.sees("!") && !unicode.IsLetter(p.peek(1)) || p.number()
}

// expression reads operands and the operators between them. In a method's arguments, a comma ends it.
func (p *parser) expression(commas bool) {
	for p.operand(); p.operator(commas); p.operand() {
		p.lines()
	}
}

func (p *parser) operator(commas bool) bool {
	p.space()
	if start := p.at; p.sees("-") && unicode.IsLetter(p.peek(1)) {
		for p.at++; unicode.IsLetter(p.peek(0)); {
			p.at++
		}
		name := strings.ToLower(p.since(start + 1))
		if !slices.Contains(binaryOperators, name) && !slices.Contains(comparisons, name) &&
			(name[0] != 'c' && name[0] != 'i' || !slices.Contains(comparisons, name[1:])) {
			p.failAt(start, "PowerShell has no such operator")
			return false
		}
		return true
	}
	if p.peek(1) == '=' && !p.sees(",") || p.sees("*>") {
		return false
	}
	return p.take("+", "-", "*", "/", "%", "..") || commas && p.take(",")
}

func (p *parser) operand() {
	p.nested(func() {
		switch start := p.at; {
		case p.sees("-") && unicode.IsLetter(p.peek(1)):
			if p.at++; !slices.Contains(unaryOperators, p.name()) {
				p.failAt(start, "a value is missing here")
			}
			p.lines()
			p.operand()
		case p.take("++", "--", "-", "+", "!", ","):
			p.lines()
			p.operand()
		case p.sees("["):
			p.cast()
		default:
			p.value()
			p.members(false)
			p.space()
			p.take("++", "--")
		}
	})
}

// cast reads a type, and the operand that it converts or the members that it has.
func (p *parser) cast() {
	if p.typeName(); p.among(".") || p.sees("::") {
		p.members(false)
		return
	}
	if p.space(); p.startsExpression() && !p.sees(",") {
		p.operand()
	}
}

func (p *parser) value() {
	switch open := p.at; {
	case p.among(`"'`):
		p.quoted()
	case p.sees(`@"`), p.sees("@'"):
		p.hereString()
	case p.sees("$("), p.sees("@("):
		p.subexpression()
	case p.sees("@{"):
		p.at++
		p.bracketed("{", "}", p.entries)
	case p.sees("("):
		p.condition()
	case p.sees("{"):
		p.block()
	case p.among("$@") && p.variable(), p.number():
	default:
		p.failAt(open, "a value is missing here")
	}
}

func (p *parser) subexpression() {
	p.at++
	p.parenthesised(p.statements)
}

func (p *parser) entries() {
	for p.take(";") {
		p.lines()
	}
	keys := map[string]bool{}
	for p.peek(0) != end && !p.sees("}") {
		if start := p.at; !unicode.IsLetter(p.peek(0)) && !p.sees("_") {
			p.operand()
		} else if key := p.name(); keys[key] {
			p.failAt(start, "the table has this key already")
		} else {
			keys[key] = true
		}
		if p.space(); !p.take("=") {
			p.fail("a key needs an = after it")
		}
		if p.lines(); p.endsCommand() {
			p.fail("a value is missing here")
		}
		p.statement()
		for p.lines(); p.take(";"); {
			p.lines()
		}
	}
}

// members reads the properties, calls and indexes that stand straight after a value.
func (p *parser) members(inArgument bool) {
	for {
		switch {
		case p.sees("["):
			p.bracketed("[", "]", func() { p.expression(true) })
		case !p.sees("..") && p.take(".", "::"):
			if !p.member(inArgument) {
				return
			}
		default:
			return
		}
	}
}

func (p *parser) member(inArgument bool) bool {
	if inArgument && !isNameCharacter(p.peek(0)) && !p.among(`$"'(`) {
		p.bareWord()
		return false
	}
	if p.lines(); isNameCharacter(p.peek(0)) {
		p.name()
	} else {
		p.value()
	}
	switch {
	case p.sees("("):
		p.parenthesised(func() {
			for more := !p.sees(")"); more; more = p.take(",") {
				p.lines()
				p.expression(false)
				p.lines()
			}
		})
	case p.sees("{"):
		p.block()
	}
	return true
}

// typeName reads a type or an attribute in its square brackets.
func (p *parser) typeName() {
	p.bracketed("[", "]", func() {
		// An assembly's name may follow.
		if p.typeInside(); p.sees(",") {
			for p.peek(0) != end && !p.among("]\n") {
				p.at++
			}
		}
	})
}

func (p *parser) typeInside() {
	start := p.at
	for isNameCharacter(p.peek(0)) || p.among(".`+#\\") {
		p.at++
	}
	if p.at == start {
		p.fail("a type's name is missing here")
	}
	for p.space(); p.sees("["); p.space() {
		p.bracketed("[", "]", p.typeArguments)
	}
	if p.sees("(") {
		p.parenthesised(p.attributeArguments)
	}
}

// typeArguments reads an array's commas, or a generic type's types.
func (p *parser) typeArguments() {
	for more := true; more; more = p.take(",") {
		switch p.space(); {
		case p.sees("["):
			p.typeName()
		case !p.among(",]"):
			p.typeInside()
		}
	}
}

func (p *parser) attributeArguments() {
	for more := !p.sees(")"); more; more = p.take(",") {
		p.lines()
		named := unicode.IsLetter(p.peek(0))
		if named {
			p.name()
			p.space()
		}
		if !named || p.take("=") {
			p.lines()
			p.expression(false)
		}
		p.lines()
	}
}
