package report

import (
	"strings"
	"testing"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/saved/audit"
)

func TestColourIsOptional(t *testing.T) {
	result := &audit.Report{Stacks: []*audit.Stack{{Findings: []audit.Finding{{Finding: check.Finding{Level: check.Mandatory}}}}}}
	for _, colour := range []bool{false, true} {
		var out strings.Builder
		if err := Audit(&out, result, Options{Colour: colour}); err != nil || strings.Contains(out.String(), "\x1b[1;31mmandatory\x1b[0m") != colour {
			t.Errorf("with colour %t, got %q, %v", colour, out.String(), err)
		}
	}
}

func TestFileURI(t *testing.T) {
	for path, want := range map[string]string{"./a b/100%.json": "a%20b/100%25.json", "a:b.json": "./a:b.json", "-": "stdin"} {
		if got := fileURI(path); got != want {
			t.Errorf("%s: got %s, want %s", path, got, want)
		}
	}
}
