package shell

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// maxWalk bounds the recursion on long chains of && and |, which the parser builds without recursing.
const maxWalk = 2000

// maxNoted is more than any real script has of a program that runs once, and more faults than anyone will read.
const maxNoted = 20

// scope is what holds for a node and all within it.
type scope struct {
	// guarded is set where a test decides whether it runs.
	guarded  bool
	function string
}

type walker struct {
	watched []string
	// unset are the names that the script's text cannot be setting.
	unset  map[string]bool
	script Script
	// imports is set where the script may get variables from elsewhere, and mayHaveLeft after an exit that a test decides.
	imports, mayHaveLeft, extglob bool
	// testEnd is the end of the last [[ ]], within which extended patterns are always on.
	testEnd uint
	// tested are the statements, not yet reached, that are guarded by the && or || around them.
	tested map[*syntax.Stmt]bool
	// failures are the exits that only pass on the failure of the command before them.
	failures map[syntax.Command]bool
	// within has the function that holds each of the calls, and runs the names that are surely called.
	within []string
	runs   map[string]bool
}

// visit calls see for each node, down to maxWalk.
func visit(statement *syntax.Stmt, see func(syntax.Node)) {
	descend(statement, struct{}{}, func(node syntax.Node, _ *struct{}) { see(node) })
}

// descend gives each node a copy of its parent's state to change.
func descend[S any](statement *syntax.Stmt, top S, see func(syntax.Node, *S)) {
	states := []S{top}
	syntax.Walk(statement, func(node syntax.Node) bool {
		switch {
		case node == nil:
			states = states[:len(states)-1]
		case len(states) > maxWalk:
			return false
		default:
			states = append(states, states[len(states)-1])
			see(node, &states[len(states)-1])
		}
		return true
	})
}

func (w *walker) walk(statement *syntax.Stmt) {
	if w.runs == nil {
		w.runs, w.tested, w.failures = map[string]bool{}, map[*syntax.Stmt]bool{}, map[syntax.Command]bool{}
	}
	descend(statement, scope{}, func(node syntax.Node, in *scope) {
		w.refuse(node)
		switch node := node.(type) {
		case *syntax.Stmt:
			in.guarded = in.guarded || w.tested[node]
			w.mayHaveLeft = w.mayHaveLeft || leaves(node) && !w.failures[node.Cmd] && !w.calls(node.Cmd)
		case *syntax.IfClause, *syntax.CaseClause, *syntax.WhileClause, *syntax.ForClause:
			in.guarded = true
		case *syntax.FuncDecl:
			if in.function = "?"; node.Name != nil {
				in.function = node.Name.Value
			}
		case *syntax.BinaryCmd:
			w.chain(node)
		case *syntax.CallExpr:
			w.call(node.Args, *in)
		case *syntax.Word:
			w.expansions(node.Parts)
		case *syntax.DblQuoted:
			w.expansions(node.Parts)
		}
	})
}

// calls reports whether an exec is itself the call of a watched program.
func (w *walker) calls(command syntax.Command) bool {
	call, _ := command.(*syntax.CallExpr)
	return len(call.Args) > 1 && slices.Contains(w.watched, path.Base(call.Args[1].Lit()))
}

// preparations are run for their effect, so that && after one is no test.
var preparations = []string{"cd", "set", "echo", "mkdir", "chmod", "sysctl", "sleep", "yum", "dnf", "apt-get"}

func (w *walker) chain(chain *syntax.BinaryCmd) {
	switch left, right := commandOf(chain.X), commandOf(chain.Y); {
	case chain.Op == syntax.AndStmt:
		w.tested[chain.Y] = len(left) == 0 || !slices.Contains(preparations, left[0].Lit())
	case chain.Op != syntax.OrStmt:
	case len(right) == 2 && right[0].Lit() == "exit" && right[1].Lit() != "0":
		w.failures[chain.Y.Cmd] = true
	default:
		w.tested[chain.X], w.tested[chain.Y] = true, true
	}
}

func commandOf(statement *syntax.Stmt) []*syntax.Word {
	if call, ok := statement.Cmd.(*syntax.CallExpr); ok && !statement.Negated {
		return call.Args
	}
	return nil
}

// wrappers run the program that is their first argument.
var wrappers = []string{"sudo", "exec", "env", "nohup", "time", "bash", "sh", "source", "."}

func (w *walker) call(words []*syntax.Word, in scope) {
	for i, word := range words {
		first := literal(word)
		program := path.Base(first.Text)
		w.imports = w.imports || slices.Contains([]string{"source", ".", "eval", "export"}, first.Text)
		w.extglob = w.extglob || first.Text == "shopt"
		guarded := in.guarded || w.mayHaveLeft
		switch {
		case slices.Contains(w.watched, program):
			if len(w.script.Calls) < maxNoted {
				call := Call{Program: program, Path: first.Text, Line: first.Line, Guarded: guarded}
				for _, arg := range words[i+1:] {
					call.Args = append(call.Args, literal(arg))
				}
				w.script.Calls, w.within = append(w.script.Calls, call), append(w.within, in.function)
			}
			return
		case i > 0 && first.Text == "-n":
			return // bash -n only parses
		case !slices.Contains(wrappers, program) && (i == 0 || !strings.HasPrefix(first.Text, "-") && !strings.Contains(first.Text, "=")):
			w.mayHaveLeft = w.mayHaveLeft || first.Text == "return" && in.function != ""
			if !guarded && in.function == "" {
				w.runs[first.Text] = true
			}
			return
		}
	}
}

func (w *walker) finish() Script {
	for i, function := range w.within {
		w.script.Calls[i].Guarded = w.script.Calls[i].Guarded || function != "" && !w.runs[function]
	}
	if w.imports || w.script.Err != nil {
		w.script.Unset = nil
	}
	return w.script
}

func literal(word *syntax.Word) Word {
	result := Word{Literal: true}
	result.Line, result.Column = position(word.Pos())
	var text strings.Builder
	var add func(parts []syntax.WordPart, quoted bool)
	add = func(parts []syntax.WordPart, quoted bool) {
		for _, part := range parts {
			switch part := part.(type) {
			case *syntax.Lit:
				result.Literal = result.Literal && !strings.Contains(part.Value, `\`)
				text.WriteString(part.Value)
			case *syntax.SglQuoted:
				result.Literal = result.Literal && (!part.Dollar || !strings.Contains(part.Value, `\`))
				text.WriteString(part.Value)
			case *syntax.DblQuoted:
				add(part.Parts, true)
			default:
				list, isParameter := part.(*syntax.ParamExp)
				result.Literal = false
				result.Splits = result.Splits || !quoted || isParameter && (list.Index != nil || list.Param != nil && list.Param.Value == "@")
				text.WriteByte('$')
			}
		}
	}
	add(word.Parts, false)
	result.Text = text.String()
	return result
}

func position(at syntax.Pos) (line, column int) { return int(at.Line()), int(at.Col()) }
