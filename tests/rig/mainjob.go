package rig

import (
	"slices"
)

// CheckMainJob stops the test unless a build of the pack does the product's
// main job on the examples: it blocks a map of tags on a Group and a stringified
// Output, and lets the Group through once the transform tags it. It returns the
// Group's stack, deployed.
func CheckMainJob(t T, pack PolicyPack) *Stack {
	t.Helper()
	env := New(t)
	env.Project("examples/stringified-output").Preview(pack).MustBeBlockedBy("unresolved-output")

	stack := env.Project("examples/group-tags")
	stack.Preview(pack).MustBeBlockedBy("tag-shape")
	stack.SetConfig("autoTags", "true")
	tags := Decode[[]GroupTag](t, stack.Up(pack).MustBeClean().Outputs["groupTags"].Value)
	if want := (GroupTag{Key: "Owner", Value: "payments", PropagateAtLaunch: true}); !slices.Contains(tags, want) {
		t.Fatalf("got the Group's tags %v, want %v among them", tags, want)
	}
	return stack
}
