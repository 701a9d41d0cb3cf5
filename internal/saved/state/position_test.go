package state

import (
	"fmt"
	"testing"
)

func TestSourceIsInTheProgram(t *testing.T) {
	for _, test := range []struct{ own, frame, parent, want string }{
		{own: "project:///index.ts#12,5", parent: "project:///app.ts#1", want: "index.ts:12:5"},
		{own: "project:///my%20dir/main.go#7", want: "my dir/main.go:7"},
		{own: "project:///Pulumi.yaml#0", want: "Pulumi.yaml"},
		{own: "project:///../shared/vpc.ts#3", want: "../shared/vpc.ts:3"},
		{own: "project:///../shared/vpc.ts#3", parent: "project:///index.ts#9", want: "index.ts:9"},
		{own: "project:///node_modules/x/a.js#1", frame: "project:///index.ts#4,2", parent: "project:///index.ts#9", want: "index.ts:4:2"},
		{own: "project:///venv/lib/site-packages/x/a.py#1", parent: "project:///__main__.py#9", want: "__main__.py:9"},
		{own: "project:///../../usr/lib/python3/dist-packages/x/a.py#1"},
		{own: "project:///../../go/pkg/mod/x@v1/a.go#1"},
		{own: "project:///../../snapshot/eks/bin/a.js#1,2"},
		{own: "https://example.com/#1"},
		{},
	} {
		stack := readOne(t, fmt.Sprintf(`{"deployment": {"resources": [
			{"urn": "%[1]sa:b:C::parent", "sourcePosition": %[4]q, "parent": "%[1]sa:b:C::child"},
			{"urn": "%[1]sa:b:C::child", "sourcePosition": %[2]q, "stackTrace": [{}, {"sourcePosition": %[3]q}], "parent": "%[1]sa:b:C::parent"}]}}`,
			prefix, test.own, test.frame, test.parent))
		byURN := map[string]*Resource{stack.Resources[0].URN: stack.Resources[0], stack.Resources[1].URN: stack.Resources[1]}
		if got := stack.Resources[1].Source(func(urn string) *Resource { return byURN[urn] }).String(); got != test.want {
			t.Errorf("%+v: got %q", test, got)
		}
	}
}
