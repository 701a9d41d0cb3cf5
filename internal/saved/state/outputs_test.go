package state

import (
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/property"
)

// An output is read the same whatever the input of its name is, though one that repeats the input is not decoded.
func TestOutputsDoNotDependOnInputs(t *testing.T) {
	values := []string{
		`null`, `true`, `false`, `1`, `1.5`, `"1"`, `"true"`, `"a"`, `"\u0061"`, `"\\u0061"`, `"[secret]"`, `[]`, `[1]`, `[1, 2]`, `[1, [2]]`, `[[1], 2]`,
		`{}`, `{"a": 1}`, `{"a": 1, "a": 1}`, `{"a": 1, "b": 1}`, `{"b": 1, "a": 1}`, `{"a": {"b": []}}`, `{"a": 1, "__defaults": []}`,
		`{` + secretSig + `, "plaintext": "\"a\""}`, `{` + secretSig + `, "plaintext": "[1]"}`, `{` + secretSig + `, "ciphertext": "v1:abc"}`,
	}
	for _, output := range values {
		want := readOne(t, withInputs(`{"x": `+output+`, "z": 2}`)).Resources[0].Inputs
		for _, input := range values {
			got := readOne(t, withInputs(`{"x": `+input+`}, "outputs": {"x": `+output+`, "z": 2}`)).Resources[0].Outputs()
			if !property.New(got).Equals(property.New(want)) {
				t.Errorf("beside the input %s, the output %s is %#v", input, output, got)
			}
		}
	}
}
