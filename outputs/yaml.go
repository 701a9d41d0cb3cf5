package outputs

import (
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/plumbline-iac/plumbline/internal/base/serialize"
	"github.com/plumbline-iac/plumbline/internal/gosdk/resolve"
)

// YAML returns data as a YAML document. Outputs may be at any depth in its structs, maps, slices and pointers.
//
// A struct's fields keep their order and are named by their yaml, json or pulumi tag, or else as in Go. A map's keys are
// sorted. Strings are quoted wherever YAML 1.1 or 1.2 could read them as something else. The same data always gives
// the same bytes.
func YAML(data any) pulumi.StringOutput {
	return resolve.Text("outputs.YAML", data, func(_ *resolve.Scope, value resolve.Value) (string, error) {
		document, err := value.Document()
		if err != nil {
			return "", err
		}
		return serialize.YAML(document)
	})
}
