package powershell

import (
	"strings"
	"unicode"
)

const pipelineChains = "Windows PowerShell 5.1, which runs user data, has no && or ||"

func (p *parser) endsCommand() bool { return p.peek(0) == end || p.among("\n;|})") }

func (p *parser) pipeline() {
	if start := p.at; !p.startsExpression() {
		p.command()
	} else if p.expression(true); p.assignment(start) {
		return
	}
	for p.space(); p.redirection(); {
		p.space()
	}
	for !p.sees("||") && p.take("|") {
		if p.lines(); p.startsExpression() {
			p.fail("only a command can follow a pipe")
		}
		p.command()
	}
	switch {
	case p.sees("&&"), p.sees("||"):
		p.fail(pipelineChains)
	// Attributes stand before a param block.
	case p.keyword("param"):
		p.parenthesised(p.parameters)
	case !p.endsCommand():
		p.fail("this text cannot follow what is before it")
	}
}

// assignment reads the rest of an assignment to the expression at start, and reports whether it was one.
func (p *parser) assignment(start int) bool {
	target := strings.ToLower(strings.TrimSpace(p.since(start)))
	if !p.take("=", "+=", "-=", "*=", "/=", "%=") {
		return false
	}
	if !strings.Contains(target, "$") && !strings.ContainsAny(target, ".:[") || strings.HasSuffix(target, `"`) || strings.HasSuffix(target, "'") && !strings.Contains(target, ".") {
		p.failAt(start, "only a variable or a property can be assigned to")
	}
	if p.lines(); p.endsCommand() {
		p.fail("a value is missing here")
	}
	value := p.at
	p.statement()
	name := target[strings.LastIndexByte(target, '$')+1:]
	p.script.Assigned[name] = append(p.script.Assigned[name], p.since(value))
	return true
}

func (p *parser) command() {
	if p.endsCommand() || p.sees("&&") || p.among("<,") {
		p.fail("a command is missing here")
	}
	if p.sees("&") || p.sees(".") && strings.ContainsRune(` $"'({`, p.peek(1)) {
		p.at++
		if p.space(); p.endsCommand() {
			p.fail("a command is missing here")
		}
	}
	command := Command{Guarded: p.blocks > 0 || p.mayHaveLeft}
	command.Name = p.argument()
	for p.space(); !p.endsCommand() && !p.sees("&"); p.space() {
		switch {
		case p.take("--% "):
			for p.peek(0) != end && !p.among("\n|") {
				p.at++
			}
		case p.redirection():
		case p.sees("-") && (unicode.IsLetter(p.peek(1)) || p.peek(1) == '_'):
			command.Args = append(command.Args, p.parameter())
		default:
			command.Args = append(command.Args, p.arguments())
		}
	}
	if p.script.Err == nil {
		p.script.Commands = append(p.script.Commands, command)
	}
}

func (p *parser) parameter() Word {
	start := p.at
	for !endsWord(p.peek(0)) && !p.among(`:"'.[`) {
		p.at++
	}
	word := Word{Text: p.since(start + 1), Parameter: true, Offset: p.offsets[start]}
	if p.among(`"'`) {
		p.bareWord()
		word.Text, word.Parameter = p.since(start), false
	} else if p.take(":") {
		if p.space(); p.endsCommand() {
			p.fail("a value is missing here")
		}
	}
	return word
}

// arguments reads one argument, or a list of them as one word.
func (p *parser) arguments() Word {
	start := p.at
	word := p.argument()
	for p.space(); p.take(","); p.space() {
		p.lines()
		p.argument()
		word.Text, word.Literal = p.since(start), false
	}
	return word
}

func (p *parser) argument() Word {
	start := p.at
	word := Word{Offset: p.offsets[start]}
	switch {
	case p.among(`"'`):
		value, literal := p.quoted()
		closed := p.at
		if p.members(true); literal && p.at == closed {
			word.Text, word.Literal = value, true
			return word
		}
	case p.among("({"), p.sees("$("), p.sees("@"):
		p.value()
		p.members(true)
	case p.sees("$") && p.variable():
		if p.among(".[") || p.sees("::") {
			p.members(true)
		} else {
			p.bareWord()
		}
	case endsWord(p.peek(0)):
		p.fail("an argument is missing here")
	default:
		word.Literal = p.bareWord()
	}
	word.Text = p.since(start)
	return word
}
