// Package shell parses a script as bash would, and keeps what policies ask about it. It never runs anything.
package shell

import (
	"errors"
	"io"
	"path"
	"runtime"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Script is what is known of a script. The syntax tree is not kept, as it is many times the script's size.
type Script struct {
	// Calls are the calls of programs that Parse was asked to watch.
	Calls []Call
	// Unset are the plain ${name} expansions of names that stand nowhere else in the script.
	Unset []Expansion
	// Err is the first syntax error that the script would reach.
	Err *Error
}

// Call is one call of a program.
type Call struct {
	// Program is the base name.
	Program string
	Args    []Word
	Line    int
	// Guarded is set where a test decides whether the call runs.
	Guarded bool
}

// Word is an argument. Text has a $ in place of each expansion, and then Literal is false.
type Word struct {
	Text         string
	Literal      bool
	Line, Column int
}

// Expansion is a ${Name}.
type Expansion struct {
	Name         string
	Line, Column int
}

// Error is a syntax error.
type Error struct {
	// Text may quote the script.
	Text         string
	Line, Column int
	// Certain is set where bash is known to refuse the script too. This parser is stricter in places.
	Certain bool
}

// Parse reads a script, and notes the calls of the watched programs.
func Parse(text string, watched ...string) Script {
	// bash takes any bytes, and this parser only UTF-8.
	text = strings.ToValidUTF8(text, "?")
	w, finished := walker{watched: watched}, false
	parser := syntax.NewParser(syntax.Variant(syntax.LangBash))
	// The loop is never left early: the parser goes on yielding after a break, which panics.
	for statement, err := range parser.StmtsSeq(&depthGuard{strings.NewReader(text)}) {
		switch {
		case finished:
		case err != nil:
			w.script.Err, finished = describe(err, text), true
		default:
			w.walk(statement)
			// bash reads a line at a time, so what follows an exit may be any payload.
			call, isCall := statement.Cmd.(*syntax.CallExpr)
			finished = isCall && len(call.Args) > 0 && call.Args[0].Lit() == "exit"
		}
	}
	// bash falls back on nested subshells where (( is not arithmetic; this parser does not.
	if err := w.script.Err; err != nil && !err.Certain && err.Column > 0 {
		if lines := strings.Split(text, "\n"); err.Line <= len(lines) && strings.Contains(lines[max(err.Line, 1)-1], "((") {
			return Script{Calls: w.script.Calls}
		}
	}
	if !w.imports && w.script.Err == nil {
		w.script.Unset = unset(w.expansions, text)
	}
	return w.script
}

var errTooDeep = errors.New("it nests too deeply to be checked")

// depthGuard stops the recursive parser before it can overflow the stack, which no recover would catch.
type depthGuard struct{ io.Reader }

func (g *depthGuard) Read(buffer []byte) (int, error) {
	// About 500 levels of nesting.
	const maxFrames = 4000
	var frame [1]uintptr
	if runtime.Callers(maxFrames, frame[:]) > 0 {
		return 0, errTooDeep
	}
	return g.Reader.Read(buffer)
}

func describe(err error, text string) *Error {
	parseError, ok := errors.AsType[syntax.ParseError](err)
	if !ok {
		if language, ok := errors.AsType[syntax.LangError](err); ok {
			return &Error{Text: language.Feature + " is not bash", Line: int(language.Pos.Line()), Column: int(language.Pos.Col())}
		}
		return &Error{Text: err.Error(), Line: 1}
	}
	described := &Error{Text: parseError.Text, Line: int(parseError.Pos.Line()), Column: int(parseError.Pos.Col())}
	if word, unclosed := strings.CutPrefix(parseError.Text, "unclosed here-document "); unclosed {
		return describeHereDocument(described, strings.Trim(word, "`'\""), text)
	}
	for _, sure := range []string{"can only be used", "must be followed by `then`", "must be followed by `do`", "must end with", "can only immediately follow"} {
		described.Certain = described.Certain || strings.Contains(parseError.Text, sure)
	}
	// bash parses these only when it expands them.
	lazy := strings.Contains(parseError.Text, "((") || strings.Contains(parseError.Text, "${") || strings.Contains(parseError.Text, "\"`\"")
	described.Certain = !lazy && (described.Certain || parseError.Incomplete) && !mayBeInHereDocument(text, described.Line)
	return described
}

// mayBeInHereDocument errs towards yes: bash does not parse the expansions in one until it runs the command.
func mayBeInHereDocument(text string, line int) bool {
	terminator, number := "", 0
	for current := range strings.Lines(text) {
		if number++; number == line {
			break
		}
		if terminator != "" {
			if strings.TrimSpace(current) == terminator {
				terminator = ""
			}
		} else if _, after, found := strings.Cut(current, "<<"); found && !strings.HasPrefix(after, "<") {
			if words := strings.Fields(strings.TrimPrefix(after, "-")); len(words) > 0 {
				terminator = strings.Trim(words[0], `'"\`)
			}
		}
	}
	return terminator != ""
}

// describeHereDocument looks for the line that was meant to end the document. bash lets one run to the end of the file,
// so it is a certain fault only where commands are swallowed.
func describeHereDocument(described *Error, word, text string) *Error {
	lines := strings.Split(text, "\n")
	for i := described.Line; i < len(lines); i++ {
		if strings.TrimSpace(lines[i]) == word {
			return &Error{
				Text: "the end of a here-document has white space around it, so the document swallows the rest of the script",
				Line: i + 1, Column: 1, Certain: strings.TrimSpace(strings.Join(lines[i+1:], "")) != "",
			}
		}
	}
	return described
}

// IsShell reports whether a script is for a shell that bash can parse. One without a #! line is.
func IsShell(text string) bool {
	first, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	interpreter, hasShebang := strings.CutPrefix(first, "#!")
	if !hasShebang {
		return true
	}
	for word := range strings.FieldsSeq(interpreter) {
		if name := path.Base(word); name != "env" && !strings.HasPrefix(word, "-") {
			return name == "bash" || name == "sh" || name == "dash" || name == "ash"
		}
	}
	return false
}
