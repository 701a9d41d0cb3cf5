package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// This file is what the parser takes and bash refuses.

// mayHoldRefusal spares most scripts the walk.
func mayHoldRefusal(text string) bool {
	for i := 1; i < len(text); i++ {
		if text[i] == '(' && strings.IndexByte("?*+@!", text[i-1]) >= 0 {
			return true
		}
	}
	return strings.Contains(text, "else") || strings.Contains(text, "in ")
}

func (w *walker) refuse(node syntax.Node) {
	if w.script.Err != nil {
		return
	}
	switch node := node.(type) {
	case *syntax.CallExpr:
		if len(node.Args) > 0 && len(node.Assigns) == 0 && (node.Args[0].Lit() == "else" || node.Args[0].Lit() == "in") {
			w.script.Err = errorAt(node.Pos(), "`"+node.Args[0].Lit()+"` cannot start a command")
		}
	case *syntax.TestClause:
		w.testEnd = node.End().Offset()
	case *syntax.ExtGlob:
		if !w.extglob && node.Pos().Offset() > w.testEnd && node.Op != syntax.GlobExcept {
			w.script.Err = errorAt(node.Pos(), "this pattern needs `shopt -s extglob` on an earlier line")
		}
	}
}
