//go:build parsers

package tomltext

import (
	"os/exec"
	"testing"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/dev/differential"
)

// Bottlerocket's own parser is not packaged. Python's tomllib reads the same TOML 1.0, up to Python 3.14.
func TestVersion10AgreesWithTomllib(t *testing.T) {
	inputs := differential.Mutants(2, clean, pieces, 5000)
	refusals := differential.Ask(t, exec.CommandContext(t.Context(), "/usr/bin/python3", "-B", "testdata/toml_1_0.py"), inputs)
	differential.Compare(t, inputs, refusals, func(input string) []check.Finding {
		document := Parse(input)
		for _, err := range []*Error{document.Err, document.Newer} {
			if err != nil {
				return []check.Finding{{Fault: err.Text}}
			}
		}
		return nil
	})
}
