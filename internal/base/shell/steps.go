package shell

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Unknown stands in a Step for text that only a run of the script could tell.
const Unknown = "\x00"

// Step is a simple command, as it is once the shell has had its words.
type Step struct {
	// Args start with the program's base name, after any sudo.
	Args []string
	Line int
	// Guarded is set where it may never run, and Background where the script does not wait for it.
	Guarded, Background bool
	// File is where its output goes, directly or through tee. Truncates is set where that empties the file first.
	File      string
	Truncates bool
	// Output is what it prints, or Unknown. OutputLine is the script's line on which that starts.
	Output     string
	OutputLine int
}

// sink is a file that a statement's commands write to. Only the first of them finds it emptied.
type sink struct {
	file      string
	truncates bool
}

type stepScope struct {
	guarded, background bool
	sink                *sink
	input               *syntax.Redirect
}

// Steps returns a script's simple commands, in order.
func Steps(text string) []Step {
	var steps []Step
	// conditional are the statements on the right of && or ||, and piped those on the left of a pipe.
	conditional, piped := map[*syntax.Stmt]bool{}, map[*syntax.Stmt]*sink{}
	teeing := map[syntax.Command]bool{}
	mayHaveLeft := false
	for statement := range Statements(text) {
		descend(statement, stepScope{}, func(node syntax.Node, in *stepScope) {
			switch node := node.(type) {
			case *syntax.Stmt:
				if to, isPiped := piped[node]; isPiped {
					in.sink = to
				}
				in.guarded, in.background = in.guarded || conditional[node] || mayHaveLeft, in.background || node.Background
				in.redirect(node.Redirs)
				mayHaveLeft = mayHaveLeft || leaves(node) && !conditional[node]
			case *syntax.IfClause, *syntax.CaseClause, *syntax.WhileClause, *syntax.ForClause, *syntax.FuncDecl:
				in.guarded = true
			case *syntax.CmdSubst, *syntax.ProcSubst:
				in.sink = nil
			case *syntax.BinaryCmd:
				if node.Op == syntax.AndStmt || node.Op == syntax.OrStmt {
					conditional[node.Y] = true
				} else if call, isCall := node.Y.Cmd.(*syntax.CallExpr); isCall {
					piped[node.X], teeing[call] = teeSink(arguments(call)), true
				} else {
					piped[node.X] = nil
				}
			case *syntax.CallExpr:
				if args := arguments(node); len(args) > 0 && (!teeing[node] || args[0] != "tee") {
					steps = append(steps, in.step(args, int(node.Pos().Line())))
				}
			}
		})
	}
	return steps
}

func (in *stepScope) redirect(redirects []*syntax.Redirect) {
	for _, redirect := range redirects {
		switch redirect.Op {
		case syntax.RdrOut, syntax.AppOut, syntax.RdrAll, syntax.AppAll:
			if redirect.N == nil || redirect.N.Value == "1" {
				in.sink = &sink{file: expanded(redirect.Word.Parts, unquoted), truncates: redirect.Op == syntax.RdrOut || redirect.Op == syntax.RdrAll}
			}
		case syntax.Hdoc, syntax.DashHdoc, syntax.WordHdoc:
			in.input = redirect
		}
	}
}

func teeSink(args []string) *sink {
	if len(args) < 2 || args[0] != "tee" {
		return nil
	}
	at := 1 + slices.IndexFunc(args[1:], func(arg string) bool { return !strings.HasPrefix(arg, "-") })
	return &sink{file: args[at], truncates: !slices.Contains(args, "-a") && !slices.Contains(args, "--append")}
}

func arguments(call *syntax.CallExpr) []string {
	var args []string
	for _, word := range call.Args {
		split := *word
		syntax.SplitBraces(&split)
		if text := expanded(split.Parts, unquoted); len(args) > 0 {
			args = append(args, text)
		} else if text != "sudo" {
			args = append(args, path.Base(text))
		}
	}
	return args
}

func (in *stepScope) step(args []string, line int) Step {
	step := Step{Args: args, Line: line, Guarded: in.guarded, Background: in.background, Output: Unknown, OutputLine: line}
	if to := cmp.Or(teeSink(args), in.sink); to != nil {
		step.File, step.Truncates, to.truncates = to.file, to.truncates, false
	}
	switch text := strings.Join(args[1:], " "); {
	// Shells differ over echo's options and backslashes.
	case args[0] == "echo" && !strings.HasPrefix(text, "-") && !strings.Contains(text, `\n`):
		step.Output = text + "\n"
	case in.input == nil || args[0] != "tee" && (args[0] != "cat" || text != ""):
	case in.input.Op == syntax.WordHdoc:
		step.Output = expanded(in.input.Word.Parts, unquoted) + "\n"
	case in.input.Hdoc != nil:
		escapable := inHereDocument
		if marker := in.input.Word.Lit(); marker == "" || strings.Contains(marker, `\`) {
			escapable = ""
		}
		step.Output, step.OutputLine = expanded(in.input.Hdoc.Parts, escapable), int(in.input.Hdoc.Pos().Line())
		if in.input.Op == syntax.DashHdoc {
			step.Output = dropLeadingTabs(step.Output)
		}
	}
	return step
}

func dropLeadingTabs(text string) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		out.WriteString(strings.TrimLeft(line, "\t"))
	}
	return out.String()
}

// The characters that a backslash escapes in each context. Outside quotes it escapes any.
const (
	inHereDocument = "$`\\"
	inDoubleQuotes = inHereDocument + `"`
	unquoted       = "any"
)

// expanded returns a word without its quotes and escapes.
func expanded(parts []syntax.WordPart, escapable string) string {
	var text strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			for i := 0; i < len(part.Value); i++ {
				if part.Value[i] == '\\' && i+1 < len(part.Value) && (escapable == unquoted || strings.Contains(escapable, part.Value[i+1:i+2])) {
					i++
				}
				text.WriteByte(part.Value[i])
			}
		case *syntax.SglQuoted:
			if part.Dollar {
				text.WriteString(Unknown)
			} else {
				text.WriteString(part.Value)
			}
		case *syntax.DblQuoted:
			text.WriteString(expanded(part.Parts, inDoubleQuotes))
		case *syntax.BraceExp:
			// It is enough to show that the braces and commas are lost.
			for _, element := range part.Elems {
				text.WriteString(expanded(element.Parts, unquoted) + " ")
			}
		default:
			text.WriteString(Unknown)
		}
	}
	return text.String()
}
