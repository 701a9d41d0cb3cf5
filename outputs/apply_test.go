package outputs_test

import (
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	out "github.com/plumbline-iac/plumbline/internal/dev/outputtest"
	"github.com/plumbline-iac/plumbline/outputs"
)

func TestApply(t *testing.T) {
	length := func(text string) int { return len(text) }
	var classic pulumi.Output = pulumi.StringOutput(out.Secret(out.From("a", "four")))
	if got := out.Describe(outputs.Apply(classic, length)); got != "secret 4 from a" {
		t.Errorf("got %s", got)
	}
	out.MustFail(t, outputs.Apply(out.Unknown[int]("a"), length), "outputs.Apply: cannot convert int to string")
	out.MustFail(t, outputs.Apply(nil, length), "is nil")
}
