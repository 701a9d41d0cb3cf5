package shell

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// maxWalk bounds the recursion on long chains of && and |, which the parser builds without recursing.
const maxWalk = 2000

// maxCalls is more than any real script has of a program that runs once.
const maxCalls = 20

type walker struct {
	watched    []string
	script     Script
	expansions []Expansion
	// imports is set where the script may get variables from elsewhere.
	imports bool
	// guards has an entry for each open node: whether a test decides if it runs.
	guards []bool
}

func (w *walker) walk(statement *syntax.Stmt) {
	var tested []syntax.Node
	syntax.Walk(statement, func(node syntax.Node) bool {
		if node == nil {
			w.guards = w.guards[:len(w.guards)-1]
			return true
		}
		if len(w.guards) > maxWalk {
			return false
		}
		guarded := len(w.guards) > 0 && w.guards[len(w.guards)-1]
		switch node := node.(type) {
		case *syntax.Stmt:
			guarded = guarded || slices.Contains(tested, syntax.Node(node))
		case *syntax.IfClause, *syntax.CaseClause:
			guarded = true
		case *syntax.BinaryCmd:
			if node.Op == syntax.OrStmt || node.Op == syntax.AndStmt && isTest(node.X) {
				tested = append(tested[max(0, len(tested)-8):], node.Y)
			}
		case *syntax.CallExpr:
			w.call(node.Args, guarded)
		case *syntax.ParamExp:
			if node.Param != nil && !node.Short && node.Exp == nil && node.Index == nil && !node.Excl {
				line, column := position(node.Pos())
				w.expansions = append(w.expansions, Expansion{Name: node.Param.Value, Line: line, Column: column})
			}
		}
		w.guards = append(w.guards, guarded)
		return true
	})
}

func isTest(statement *syntax.Stmt) bool {
	if call, ok := statement.Cmd.(*syntax.CallExpr); ok && len(call.Args) > 0 {
		return slices.Contains([]string{"[", "test", "grep", "command", "which"}, call.Args[0].Lit())
	}
	_, isClause := statement.Cmd.(*syntax.TestClause)
	return isClause
}

// wrappers run the program that is their first argument.
var wrappers = []string{"sudo", "exec", "env", "nohup", "time", "bash", "sh", "source", "."}

func (w *walker) call(words []*syntax.Word, guarded bool) {
	for i, word := range words {
		first := literal(word)
		program := path.Base(first.Text)
		w.imports = w.imports || slices.Contains([]string{"source", ".", "eval", "export"}, first.Text)
		switch {
		case slices.Contains(w.watched, program):
			// Other software has a bootstrap.sh too.
			if (program != "bootstrap.sh" || strings.HasSuffix(first.Text, "eks/bootstrap.sh")) && len(w.script.Calls) < maxCalls {
				call := Call{Program: program, Line: first.Line, Guarded: guarded}
				for _, arg := range words[i+1:] {
					call.Args = append(call.Args, literal(arg))
				}
				w.script.Calls = append(w.script.Calls, call)
			}
			return
		case i > 0 && first.Text == "-n":
			return // bash -n only parses
		case !slices.Contains(wrappers, program) && (i == 0 || !strings.HasPrefix(first.Text, "-") && !strings.Contains(first.Text, "=")):
			return
		}
	}
}

func literal(word *syntax.Word) Word {
	result := Word{Literal: true}
	result.Line, result.Column = position(word.Pos())
	var text strings.Builder
	var add func(parts []syntax.WordPart)
	add = func(parts []syntax.WordPart) {
		for _, part := range parts {
			switch part := part.(type) {
			case *syntax.Lit:
				result.Literal = result.Literal && !strings.Contains(part.Value, `\`)
				text.WriteString(part.Value)
			case *syntax.SglQuoted:
				text.WriteString(part.Value)
			case *syntax.DblQuoted:
				add(part.Parts)
			default:
				result.Literal = false
				text.WriteByte('$')
			}
		}
	}
	add(word.Parts)
	result.Text = text.String()
	return result
}

func position(at syntax.Pos) (line, column int) { return int(at.Line()), int(at.Col()) }

// unset keeps the expansions whose name never stands without a $ before it, as it would in an assignment, a loop or a read.
func unset(expansions []Expansion, text string) []Expansion {
	const maxNames = 200
	isUnset := map[string]bool{}
	return slices.DeleteFunc(expansions, func(e Expansion) bool {
		if _, seen := isUnset[e.Name]; !seen && len(isUnset) < maxNames {
			isUnset[e.Name] = strings.Count(text, e.Name) == strings.Count(text, "${"+e.Name+"}")+strings.Count(text, "$"+e.Name)
		}
		return !isUnset[e.Name]
	})
}
