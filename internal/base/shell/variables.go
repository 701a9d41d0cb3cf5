package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// ownVariables are set by bash or by the environment that a boot script gets.
var ownVariables = []string{"SECONDS", "RANDOM", "HOSTNAME", "PATH", "PWD", "LINENO", "UID", "EUID", "PPID", "SHELL", "BASH_SOURCE", "FUNCNAME", "OSTYPE", "HOSTTYPE"}

// unsetNames returns each ${name} that never stands without a $ before it, as it would in an assignment, a loop or a read.
func unsetNames(text string) map[string]bool {
	const maxNames = 200
	var weighed []string
	var unset map[string]bool
	for _, rest, found := strings.Cut(text, "${"); found && len(weighed) < maxNames; _, rest, found = strings.Cut(rest, "${") {
		name := leadingName(rest)
		if name == "" || slices.Contains(ownVariables, name) || slices.Contains(weighed, name) {
			continue
		}
		if weighed = append(weighed, name); strings.Count(text, name) == strings.Count(text, "${"+name+"}")+strings.Count(text, "$"+name) {
			if unset == nil {
				unset = map[string]bool{}
			}
			unset[name] = true
		}
	}
	return unset
}

func leadingName(text string) string {
	for i := range len(text) {
		if c := text[i]; c != '_' && (c|0x20 < 'a' || c|0x20 > 'z') && (i == 0 || c < '0' || c > '9') {
			return text[:i]
		}
	}
	return text
}

func (w *walker) expansions(parts []syntax.WordPart) {
	for i, part := range parts {
		expansion, ok := part.(*syntax.ParamExp)
		if !ok || expansion.Param == nil {
			continue
		}
		line, column := position(expansion.Pos())
		name := expansion.Param.Value
		if w.unset[name] && !expansion.Short && expansion.Exp == nil && expansion.Index == nil && !expansion.Excl {
			w.script.Unset = append(w.script.Unset, Expansion{Name: name, Line: line, Column: column})
		}
		if name != "$" || !expansion.Short || i+1 == len(parts) || len(w.script.Doubled) == maxNoted {
			continue
		}
		// A file's name may go on after the id, as in /tmp/list.$$_old or $$a.
		if next, isText := parts[i+1].(*syntax.Lit); isText {
			if name := leadingName(strings.TrimPrefix(next.Value, "{")); next.Value[0] == '{' && name != "" || len(name) > 3 && name[0] != '_' {
				w.script.Doubled = append(w.script.Doubled, Expansion{Name: name, Line: line, Column: column})
			}
		}
	}
}
