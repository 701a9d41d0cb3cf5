package rig

import (
	"encoding/json"
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/common/apitype"
)

// State is a stack's exported state. A secret keeps its wrapper, with its value under "plaintext".
type State struct {
	Resources []apitype.ResourceV3

	t T
}

// Export reads the stack's state.
func (s *Stack) Export() State {
	t := s.env.t
	t.Helper()
	exported, err := s.Auto.Export(t.Context())
	must(t, err)
	var deployment apitype.DeploymentV3
	must(t, json.Unmarshal(exported.Deployment, &deployment))
	return State{Resources: deployment.Resources, t: t}
}

// ExportFile saves `pulumi stack export` with the given flags, and returns the file's path.
func (s *Stack) ExportFile(flags ...string) string {
	s.env.t.Helper()
	args := append([]string{"stack", "export", "--stack", StackName}, flags...)
	return s.env.WriteFile("state.json", s.env.MustRun(s.Dir, Pulumi(s.env.t), args...))
}

// Resource is the first resource with the name. It stops the test if there is none.
func (s State) Resource(name string) apitype.ResourceV3 {
	s.t.Helper()
	i := slices.IndexFunc(s.Resources, func(r apitype.ResourceV3) bool { return r.URN.Name() == name })
	if i < 0 {
		s.t.Fatalf("the state has no resource named %q", name)
	}
	return s.Resources[i]
}

// OfType lists the resources with a type token.
func (s State) OfType(token string) []apitype.ResourceV3 {
	return slices.DeleteFunc(slices.Clone(s.Resources), func(r apitype.ResourceV3) bool { return string(r.Type) != token })
}

// Decode converts a value of the state or of a stack output to a Go type, by way of JSON.
func Decode[V any](t T, value any) V {
	t.Helper()
	text, err := json.Marshal(value)
	must(t, err)
	var decoded V
	must(t, json.Unmarshal(text, &decoded))
	return decoded
}

// GroupTag is an entry of an autoscaling Group's tags, for [Decode].
type GroupTag struct {
	Key               string `json:"key"`
	Value             string `json:"value"`
	PropagateAtLaunch bool   `json:"propagateAtLaunch"`
}
