package state

import (
	"slices"
	"strings"
	"testing"

	"github.com/plumbline-iac/plumbline/internal/base/prop"
)

const (
	template   = prefix + "aws:ec2/launchTemplate:LaunchTemplate::"
	oldOutputs = `"outputs": {"id": "lt-1", "latestVersion": 3}`
)

const previewJSON = `{
  "config": {"aws:defaultTags": "{\"tags\":{\"Owner\":\"payments\"}}", "shop:size": "3"},
  "steps": [
    {"op": "refresh", "oldState": {"urn": "` + template + `gone"}, "newState": {"urn": "` + template + `gone"}},
    {"op": "create", "newState": {"urn": "` + template + `new", "provider": "` + prefix + `pulumi:providers:aws::default_7_1_0::id"}},
    {"op": "same", "oldState": {"urn": "` + template + `same", ` + oldOutputs + `},
     "newState": {"urn": "` + template + `same", "provider": "` + providerURN + `::id"}},
    {"op": "update", "oldState": {"urn": "` + template + `updated", ` + oldOutputs + `}, "newState": {"urn": "` + template + `updated"}},
    {"op": "create-replacement", "oldState": {"urn": "` + template + `replaced"}, "newState": {"urn": "` + template + `replaced"}},
    {"op": "replace", "oldState": {"urn": "` + template + `replaced", ` + oldOutputs + `}, "newState": {"urn": "` + template + `replaced"}},
    {"op": "delete-replaced", "oldState": {"urn": "` + template + `replaced"}},
    {"op": "delete", "oldState": {"urn": "` + template + `gone"}}
  ],
  "changeSummary": {"create": 1, "same": 5}
}`

func TestPreviewIsTheStackAfterItsSteps(t *testing.T) {
	stack := readOne(t, previewJSON)
	var got []string
	for _, resource := range stack.Resources {
		outputs := prop.Root(resource.Outputs())
		got = append(got, resource.Name+" "+outputs.Get("id").Str()+" "+outputs.Get("latestVersion").Str())
	}
	if want := []string{"new  ", "same lt-1 3", "updated lt-1 ", "replaced  "}; !slices.Equal(got, want) || !strings.Contains(stack.Incomplete, "(4)") {
		t.Errorf("got %q (%s), want %q with 4 left out", got, stack.Incomplete, want)
	}
}

func TestFailedPreviewIsIncomplete(t *testing.T) {
	if stack := readOne(t, `{"diagnostics": [{"severity": "error"}], `+previewJSON[1:]); !strings.Contains(stack.Incomplete, "failed") {
		t.Errorf("got %q", stack.Incomplete)
	}
}

func TestProvidersThatAPreviewLeavesOut(t *testing.T) {
	stack := readOne(t, previewJSON)
	fromConfig := prop.Root(stack.Resources[0].Provider.Inputs)
	if fromConfig.Get("version").Str() != "7.1.0" || !fromConfig.Get("defaultTags").Set() || fromConfig.Get("size").Set() {
		t.Errorf("the default provider is %#v", fromConfig.Value())
	}
	if explicit := stack.Resources[1].Provider.Inputs; !explicit.Get("defaultTags").IsComputed() {
		t.Errorf("the unchanged provider is %#v", explicit)
	}
}
