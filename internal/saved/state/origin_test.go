package state

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/plumbline-iac/plumbline/internal/base/prop"
)

func TestOnlyAPreviewMasksSecretsAsText(t *testing.T) {
	const resource = `{"urn": "` + vpcURN + `", "parent": "p", "protect": true, "inputs": {"a": "[secret]"}, "outputs": {"b": "[secret]"}}`
	stacks, err := readAll(`{"steps": [{"op": "same", "oldState": ` + resource + `, "newState": ` + resource + `}]}` +
		`{"deployment": {"resources": [` + resource + `]}}`)
	if err != nil {
		t.Fatal(err)
	}
	for i, stack := range stacks {
		got, isPreview := stack.Resources[0], i == 0
		if prop.IsSecret(got.Inputs.Get("a")) != isPreview || prop.IsSecret(got.Outputs().Get("b")) != isPreview || got.Parent != "p" || !got.Protect {
			t.Errorf("preview %t: got %#v and %#v", isPreview, got.Inputs, got.Outputs())
		}
		if deployment := stack.Deployment(); deployment.Preview != isPreview || deployment.Project != "shop" || deployment.Stack != "prod" {
			t.Errorf("got %+v", deployment)
		}
	}
}

// dense is a stack in which each resource is within its own limit, and the whole is not.
func dense(field string) string {
	resource := fmt.Sprintf(`{"urn": %q, %q: {"a": [%s0], "id": "vpc-1"}}`, vpcURN, field, strings.Repeat(`{"a":0},`, 20_000))
	return `{"deployment": {"resources": [` + strings.Repeat(resource+",", 9) + resource + `]}}`
}

func TestAStacksValuesAreBounded(t *testing.T) {
	if _, err := readAll(dense("inputs")); !errors.Is(err, errTooHeavy) {
		t.Errorf("inputs: got %v", err)
	}
	if outputs := readOne(t, dense("outputs")).Resources[0].Outputs(); !outputs.Get("a").IsComputed() || !outputs.Get("id").IsString() {
		t.Errorf("outputs: got the id %#v", outputs.Get("id"))
	}
}
