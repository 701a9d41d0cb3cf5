package shell

import (
	"testing"

	"mvdan.cc/sh/v3/syntax"

	"github.com/plumbline-iac/plumbline/internal/dev/differential"
)

var plainScripts = []string{
	"#!/bin/bash\nset -euo pipefail # strict\nexport A=\"$(id -u | tr -d ' ')\" B\nC=${D:-e} run \\\n  --to \"$1\" >>/log 2>&1\n",
	"if ! [ -d /a ]; then\n  mkdir /a && cd /a ||\n  exit 1\nelif b; then c\nelse d; fi\n",
	"for a in b \"$c\"; do echo $a\\ b; done\nwhile a <b\ndo\n  sleep 1\ndone",
	"cat >/a <<EOF\nit's $(id) ${b}\nEOF\ntee b <<'END' | c\n`$(\nEND\necho a\n",
}

func TestWhatIsPlainParses(t *testing.T) {
	pieces := []string{
		`"`, "'", "`", "(", ")", "{", "}", "[", "]", "[[ ", "$(", "${", "$", ";", ";;", "&", "&&", "|", "<", ">", "<<", "<<a", `\`, "\\\n", "#", "\n", " ", "!", "=",
		"if", "then", "else", "fi", "do", "done", "in", "case", "let", "local", "time", "1", "@",
	}
	plain := 0
	for i, script := range differential.Mutants(1, plainScripts, pieces, 30_000) {
		if !isPlain(script) {
			if i < len(plainScripts) {
				t.Errorf("%q is not plain", script)
			}
			continue
		}
		plain++
		for _, err := range reached(script, syntax.LangBash) {
			if err != nil {
				t.Errorf("%q is plain, but: %v", script, err)
			}
		}
	}
	if plain < 3000 {
		t.Errorf("only %d scripts were plain", plain)
	}
}
