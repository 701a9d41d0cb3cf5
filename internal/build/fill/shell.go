package fill

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/plumbline-iac/plumbline/internal/base/serialize"
)

// interpreters run their arguments or input as code, or paste them into something that is.
var interpreters = []string{
	"eval", "source", "trap", "alias", "sh", "bash", "dash", "ksh", "zsh", "su", "runuser", "ssh", "watch", "xargs",
	"crontab", "sed", "awk", "perl", "python", "python3", "node", "bootstrap.sh",
}

var doubleQuoted = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "$", `\$`, "`", "\\`")

func (s section) spellShell() {
	markers := s.markers("slot")
	script := s.with(func(i int, _ *slot) string { return markers[i] })
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err != nil {
		return
	}
	var within []syntax.Node
	syntax.Walk(file, func(node syntax.Node) bool {
		var text string
		switch node := node.(type) {
		case nil:
			within = within[:len(within)-1]
			return true
		case *syntax.Lit:
			text = node.Value
		case *syntax.SglQuoted:
			text = node.Value
		}
		within = append(within, node)
		for i, marker := range markers {
			if before, _, found := strings.Cut(text, marker); found {
				place := shellPlace{within, strings.HasSuffix(before, `\`), strings.TrimSpace(text) == marker}
				s.slots[i].spelling, s.slots[i].refusal = place.spell(s.slots[i].value.Text)
			}
		}
		return true
	})
}

// shellPlace is where a slot is in a script.
type shellPlace struct {
	// within leads from the file down to the literal.
	within []syntax.Node
	// escaped says that a backslash comes before the slot, and alone that the literal holds nothing else.
	escaped, alone bool
}

func (p shellPlace) spell(value string) (spelling, refusal string) {
	literal, parent := p.within[len(p.within)-1], p.within[len(p.within)-2]
	if expansion, ok := parent.(*syntax.ParamExp); ok && expansion.Param == literal {
		return "", "it would become part of a variable's name; write the variable as ${NAME}"
	}
	heredoc, isHeredoc := p.within[max(len(p.within)-3, 0)].(*syntax.Redirect)
	isHeredoc = isHeredoc && heredoc.Hdoc == parent
	_, inWord := parent.(*syntax.Word)
	single, inSingle := literal.(*syntax.SglQuoted)
	bare := inWord && !inSingle && !isHeredoc
	switch {
	case isHeredoc && endsHeredoc(heredoc, value):
		return "", "it holds the word that ends the here-document"
	case value == "" && bare && p.alone && p.quotable():
		return "''", ""
	case inert.MatchString(value):
		return value, ""
	case strings.Contains(value, "\x00"):
		return "", "a shell cannot take a NUL"
	case p.escaped || !p.quotable() || inSingle && single.Dollar:
		return "", "the shell or another program reads this as code, so " + inertRule
	case isHeredoc:
		expands := heredoc.Word.Lit() != "" && strings.ContainsAny(value, "$`\\")
		if !p.alone || len(heredoc.Hdoc.Parts) > 1 || expands || heredoc.Op == syntax.DashHdoc && strings.Contains(value, "\t") {
			return "", "unless the slot is all of a here-document with a quoted delimiter, " + inertRule
		}
		return strings.TrimSuffix(value, "\n"), ""
	case inSingle:
		return strings.ReplaceAll(value, "'", `'\''`), ""
	case bare:
		return serialize.ShellWord(value), ""
	}
	return doubleQuoted.Replace(value), ""
}

func endsHeredoc(heredoc *syntax.Redirect, value string) bool {
	var delimiter strings.Builder
	// Printing to a Builder cannot fail.
	_ = syntax.NewPrinter().Print(&delimiter, heredoc.Word)
	end := strings.NewReplacer(`'`, "", `"`, "", `\`, "").Replace(delimiter.String())
	return slices.Contains(strings.Split(strings.ReplaceAll(value, "\t", ""), "\n"), end)
}

// quotable reports whether quotes work here in the ordinary way, and nothing parses the result again.
func (p shellPlace) quotable() bool {
	for _, node := range p.within {
		switch node := node.(type) {
		case *syntax.ParamExp, *syntax.ArithmExp, *syntax.ArithmCmd, *syntax.LetClause, *syntax.CStyleLoop, *syntax.TestClause:
			return false
		case *syntax.CmdSubst:
			if node.Backquotes {
				return false
			}
		case *syntax.Assign:
			if node.Index != nil {
				return false
			}
		case *syntax.Stmt:
			if interprets(node.Cmd) {
				return false
			}
		}
	}
	return true
}

// interprets reports whether a command or a pipeline calls an interpreter, by itself or through sudo or the like.
func interprets(command syntax.Command) bool {
	switch command := command.(type) {
	case *syntax.CallExpr:
		return slices.ContainsFunc(command.Args, func(word *syntax.Word) bool {
			return slices.Contains(interpreters, path.Base(word.Lit()))
		})
	case *syntax.BinaryCmd:
		return (command.Op == syntax.Pipe || command.Op == syntax.PipeAll) && (interprets(command.X.Cmd) || interprets(command.Y.Cmd))
	}
	return false
}
