// Package shell parses a script as bash would, and keeps what policies ask about it. It never runs anything.
package shell

import (
	"errors"
	"iter"
	"path"
	"runtime"
	"slices"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"
)

// Script is what is known of a script. The syntax tree is not kept, as it is many times the script's size.
type Script struct {
	// Calls are the calls of programs that Parse was asked to watch.
	Calls []Call
	// Unset are the plain ${name} expansions of names that stand nowhere else in the script.
	Unset []Expansion
	// Doubled are the names written after $$, as a template escapes a variable. To the shell that is its process id.
	Doubled []Expansion
	// Err is the first syntax error that the script would reach.
	Err *Error
}

// Call is one call of a program.
type Call struct {
	// Program is the base name, and Path the program as it was written.
	Program, Path string
	Args          []Word
	Line          int
	// Guarded is set where the call may never run, or the script allows for its failure.
	Guarded bool
}

// Word is an argument. Text has a $ in place of each expansion, and then Literal is false.
type Word struct {
	Text    string
	Literal bool
	// Splits is set where an expansion may make it any number of words.
	Splits       bool
	Line, Column int
}

// Expansion is a ${Name}.
type Expansion struct {
	Name         string
	Line, Column int
}

// Parse reads a script, and notes the calls of the watched programs.
func Parse(text string, watched ...string) Script {
	text = readable(text)
	script, guessed := parse(text, watched), false
	// bash takes some text that this parser refuses. Each respelling keeps the lines, and hides no fault of bash's.
	for range maxRespellings {
		if script.Err == nil {
			break
		}
		respelt := respell(text, script.Err)
		if respelt == text {
			break
		}
		again := parse(respelt, watched)
		if again.Err != nil && again.Err.Line <= script.Err.Line {
			break
		}
		// Whether bash took the (( for two subshells is a guess.
		if guessed = guessed || len(respelt) != len(text); guessed && again.Err != nil {
			again.Err.Certain = false
		}
		text, script = respelt, again
	}
	return script
}

// readable is needed since bash takes any bytes, and this parser only UTF-8.
func readable(text string) string { return strings.ToValidUTF8(text, "?") }

func parse(text string, watched []string) Script {
	w := walker{watched: watched, unset: unsetNames(text)}
	// Most scripts have nothing to note, and a walk costs as much as the parse.
	worthWalking := len(w.unset) > 0 || strings.Contains(text, "$$") ||
		slices.ContainsFunc(watched, func(program string) bool { return strings.Contains(text, program) })
	if !worthWalking && isPlain(text) {
		return Script{}
	}
	worthWalking = worthWalking || mayHoldRefusal(text)
	for statement, err := range reached(text, syntax.LangBash) {
		if err != nil {
			w.script.Err = describe(err, text)
		} else if worthWalking {
			w.walk(statement)
		}
		if w.script.Err != nil {
			break
		}
	}
	return w.finish()
}

// Statements yields the top-level statements that bash would reach, up to the first that does not parse.
func Statements(text string) iter.Seq[*syntax.Stmt] {
	return func(yield func(*syntax.Stmt) bool) {
		for statement, err := range reached(readable(text), syntax.LangBash) {
			if err != nil || !yield(statement) {
				return
			}
		}
	}
}

var parsers = sync.Pool{New: func() any { return syntax.NewParser() }}

// reached yields statements up to an error or to the script's end. A shell reads a command at a time, so what follows
// an exit may be any payload.
func reached(text string, language syntax.LangVariant) iter.Seq2[*syntax.Stmt, error] {
	return func(yield func(*syntax.Stmt, error) bool) {
		parser, _ := parsers.Get().(*syntax.Parser)
		defer parsers.Put(parser)
		syntax.Variant(language)(parser)
		source, finished := strings.NewReader(text), false
		// The loop is never left early: the parser goes on yielding after a break, which panics.
		for statement, err := range parser.StmtsSeq(&depthGuard{source}) {
			if !finished && (!yield(statement, err) || err != nil || leaves(statement)) {
				finished = true
				source.Reset("")
			}
		}
	}
}

// leaves reports whether a statement ends the script: an exit, or an exec of a program.
func leaves(statement *syntax.Stmt) bool {
	call, isCall := statement.Cmd.(*syntax.CallExpr)
	if !isCall || len(call.Args) == 0 || statement.Background {
		return false
	}
	name := call.Args[0].Lit()
	return name == "exit" || name == "exec" && len(call.Args) > 1
}

var errTooDeep = errors.New("it nests too deeply to be checked")

// depthGuard stops the recursive parser before it can overflow the stack, which no recover would catch.
type depthGuard struct{ *strings.Reader }

func (g *depthGuard) Read(buffer []byte) (int, error) {
	// About 500 levels of nesting. Counting frames is slow, and a short text cannot nest far enough to matter.
	const maxFrames, short = 4000, 16 << 10
	var frame [1]uintptr
	if g.Size() > short && runtime.Callers(maxFrames, frame[:]) > 0 {
		return 0, errTooDeep
	}
	return g.Reader.Read(buffer)
}

// Interpreter returns the base name of the program on a script's #! line, or "" if it has none.
func Interpreter(text string) string {
	first, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	if line, hasShebang := strings.CutPrefix(first, "#!"); hasShebang {
		for word := range strings.FieldsSeq(line) {
			if name := path.Base(word); !slices.Contains([]string{"env", "busybox", "sudo"}, name) && !strings.HasPrefix(word, "-") && !strings.Contains(word, "=") {
				return name
			}
		}
	}
	return ""
}

// IsShell reports whether a script is for a shell that bash can parse. One without a #! line is.
func IsShell(text string) bool {
	return slices.Contains([]string{"", "bash", "sh", "dash", "ash"}, Interpreter(text))
}
