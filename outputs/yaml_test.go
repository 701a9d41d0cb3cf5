package outputs_test

import (
	"encoding/json"
	"math"
	"net/netip"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"go.yaml.in/yaml/v3"
	"pgregory.net/rapid"

	out "github.com/plumbline-iac/plumbline/internal/dev/outputtest"
	"github.com/plumbline-iac/plumbline/outputs"
)

type meta struct {
	Kind   string `json:"kind"`
	Hidden string `json:"name"`
}

type object struct {
	meta
	Name     pulumi.StringInput    `yaml:"name" json:"ignored"`
	Optional pulumi.StringPtrInput `pulumi:"optional"`
	Empty    pulumi.StringOutput   `yaml:"empty,omitempty"`
	Zero     *int                  `json:"zero,omitempty"`
	Skipped  string                `json:"-"`
	Extra    pulumi.IntMap         `yaml:",inline"`
	Untagged any
}

func TestYAML(t *testing.T) {
	for _, c := range []struct {
		data any
		want string
	}{
		{
			object{meta: meta{"Pod", "x"}, Name: pulumi.Sprintf("web"), Empty: pulumi.Sprintf(""), Zero: new(0), Extra: pulumi.IntMap{"port": pulumi.Int(80)}},
			"kind: Pod\nname: web\nzero: 0\nport: 80\nUntagged: null\n",
		},
		{list("on", "N", "123", "1e3", "1:30", "2001-01-01", "~", "", "=", "a: b", "é"), `- "on"
- "N"
- "123"
- "1e3"
- "1:30"
- "2001-01-01"
- "~"
- ""
- "="
- "a: b"
- "\u00E9"
`},
		{list[any](1e21, 0.5, 110.0, float32(0.1), uint8(1), json.Number("18446744073709551617"), true), "- 1.0e+21\n- 0.5\n- 110\n- 0.1\n- 1\n- 18446744073709551617\n- true\n"},
		{data{"b": list(list(1, 2)), "a": data{"x": data{}, "z": []int(nil)}}, "a:\n  x: {}\n  z: []\nb:\n  - - 1\n    - 2\n"},
		{list(data{"a": "x\n\n  y\n", "b": "x\ny", "c": " x\n"}), "- a: |\n    x\n\n      y\n  b: |-\n    x\n    y\n  c: \" x\\n\"\n"},
		{list[any](new(time.Minute), netip.IPv6Loopback(), []byte("hi"), json.RawMessage(`{"b":1,"a":2}`)), "- \"1m0s\"\n- \"::1\"\n- \"aGk=\"\n- a: 2\n  b: 1\n"},
		{map[int]string{1: strings.Repeat("word ", 30)}, `1: "` + strings.Repeat("word ", 30) + "\"\n"},
		{nil, "null\n"},
		{out.Secret(out.From("a", data{"k": out.From("b", "v")})), "secret k: v\n from a, b"},
		{list(out.Unknown[int]("a"), out.Secret(out.From("b", 1))), "secret unknown from a, b"},
	} {
		if got := out.Describe(outputs.YAML(c.data)); got != c.want {
			t.Errorf("got\n%s\nwant\n%s", got, c.want)
		}
	}
}

func TestYAMLErrors(t *testing.T) {
	for want, given := range map[string]any{
		"a: item 1: a func() cannot be written": data{"a": list[any](out.Unknown[int]("a"), func() {})},
		"not finite":                            math.NaN(),
		"YAML: a: the text is not valid UTF-8":  data{"a": "\xff"},
		"YAML: [secret]: the text":              out.Secret(out.From("a", data{"MARKER": "\xff"})),
		"kind: the key appears twice":           object{Extra: pulumi.IntMap{"kind": pulumi.Int(1)}},
		"two keys of a map":                     map[pulumi.StringOutput]int{pulumi.Sprintf("k"): 1, pulumi.Sprintf("k"): 2},
		"longer than YAML allows":               data{strings.Repeat("k", 2000): 1},
	} {
		out.MustFail(t, outputs.YAML(given), want)
	}
}

func documents(depth int) *rapid.Generator[any] {
	scalars := rapid.OneOf(out.HostileText().AsAny(), rapid.Int().AsAny(), rapid.Bool().AsAny(), rapid.Just[any](nil))
	if depth == 0 {
		return scalars
	}
	inner := documents(depth - 1)
	return rapid.OneOf(scalars, rapid.SliceOfN(inner, 0, 4).AsAny(), rapid.MapOfN(out.HostileText(), inner, 0, 4).AsAny())
}

func TestYAMLReadsBack(t *testing.T) {
	out.Check(t, func(t *rapid.T) {
		want := documents(3).Draw(t, "document")
		text, err := out.Text(outputs.YAML(want))
		if err != nil {
			t.Fatal(err)
		}
		var got any
		if err := yaml.Unmarshal([]byte(text), &got); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("%s reads back as %#v, %v", text, got, err)
		}
	})
}
