package outputs_test

import (
	"errors"
	"sync/atomic"
	"testing"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumix"

	out "github.com/plumbline-iac/plumbline/internal/dev/outputtest"
	"github.com/plumbline-iac/plumbline/outputs"
)

func same[T any](output pulumix.Output[T]) pulumix.Output[T] { return output }

func list[T any](items ...T) []T { return items }

type candidate struct {
	name   string
	wanted pulumix.Output[bool]
}

func (c candidate) String() string { return c.name }

func wanted(c candidate) pulumix.Output[bool] { return c.wanted }

func TestLists(t *testing.T) {
	yes, no := candidate{"yes", out.From("a", true)}, candidate{"no", out.Secret(out.From("b", false))}
	maybe := candidate{"maybe", out.Unknown[bool]("c")}
	never := func(string) pulumi.StringOutput { panic("called for an unknown list") }
	for name, c := range map[string]struct {
		got  pulumi.Output
		want string
	}{
		"map":                      {outputs.Map(list(out.From("a", 1), out.From("b", 2)), same[int]), "[1 2] from a, b"},
		"map of nothing":           {outputs.Map([]pulumix.Output[int](nil), same[int]), "[]"},
		"map to plain inputs":      {outputs.Map(list("x"), func(s string) pulumi.String { return pulumi.String(s) }), "[x]"},
		"map to nil values":        {outputs.Map(list(pulumix.Val[any](nil)), same[any]), "[<nil>]"},
		"secret after an unknown":  {outputs.Map(list(out.Unknown[int]("a"), out.Secret(out.From("b", 2))), same[int]), "secret unknown from a, b"},
		"secret and unknown":       {outputs.Map(list(out.Secret(out.Unknown[int]("a"))), same[int]), "secret unknown from a"},
		"error after an unknown":   {outputs.Map(list(out.Unknown[int]("a"), out.Failed[int](errors.New("boom"))), same[int]), "error: outputs.Map: item 1: boom"},
		"unset Output":             {outputs.Map(list(pulumix.Output[int]{}), same[int]), "error: outputs.Map: item 0: got nil, or an Output that was never set"},
		"nil predicate":            {outputs.Filter(list(1), func(int) pulumix.Input[bool] { return nil }), "error: outputs.Filter: item 0: got nil, or an Output that was never set"},
		"dropped item counts":      {outputs.Filter(list(yes, no, yes), wanted), "secret [yes yes] from a, b"},
		"unknown predicate":        {outputs.Filter(list(maybe, yes, no), wanted), "secret unknown from a, b, c"},
		"flat map":                 {outputs.FlatMap(list(out.From("a", list(1, 2)), out.From[[]int]("b", nil), out.From("c", list(3))), same[[]int]), "[1 2 3] from a, b, c"},
		"Output of items":          {outputs.FilterOutput(out.From("list", list(no, yes)), wanted), "secret [yes] from a, b, list"},
		"secret empty list":        {outputs.FilterOutput(out.Secret(out.From("list", []candidate{})), wanted), "secret [] from list"},
		"unknown list":             {outputs.MapOutput(out.Secret(out.Unknown[[]string]("list")), never), "secret unknown from list"},
		"nil list":                 {outputs.MapOutput(nil, never), "[]"},
		"failed list":              {outputs.MapOutput(out.Failed[[]string](errors.New("boom")), never), "error: outputs.MapOutput: boom"},
		"unknown inside an Output": {outputs.FlatMapOutput(out.From("list", list(out.Unknown[[]int]("a"), out.From("b", list(1)))), same[[]int]), "unknown from a, b, list"},
		"the SDK's own types": {outputs.MapOutput(pulumi.ToStringArray(list("a", "b")).ToStringArrayOutput(), func(s string) pulumi.StringOutput {
			return pulumi.Sprintf("%s!", s)
		}), "[a! b!]"},
	} {
		if got := out.Describe(c.got); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestOrderIsNotThatOfArrival(t *testing.T) {
	first, resolveFirst := out.Pending()
	items := list(first, pulumi.Any("second"))
	result := outputs.Map(items, func(o pulumi.AnyOutput) pulumi.AnyOutput { return o })
	items[1] = pulumi.Any("changed after the call")
	resolveFirst("first")
	if got := out.Describe(result); got != "[first second]" {
		t.Errorf("got %s", got)
	}
}

func TestResultsWorkWithBothKindsOfApply(t *testing.T) {
	type pair struct{ A int }
	result := outputs.Map(list(pulumix.Val(pair{1})), same[pair])
	count := func(pairs []pair) int { return len(pairs) }
	for _, applied := range list[pulumi.Output](result.ApplyT(count), pulumix.Apply(result, count)) {
		if got := out.Describe(applied); got != "1" {
			t.Errorf("got %s", got)
		}
	}
}

type echo struct{}

func (echo) NewResource(args pulumi.MockResourceArgs) (string, resource.PropertyMap, error) {
	return args.Name + "-id", args.Inputs, nil
}

func (echo) Call(pulumi.MockCallArgs) (resource.PropertyMap, error) { return nil, nil }

type bucket struct {
	pulumi.CustomResourceState
	Region pulumi.StringOutput `pulumi:"region"`
}

func withBucket(t *testing.T, use func(*bucket)) {
	t.Helper()
	err := pulumi.RunErr(func(ctx *pulumi.Context) error {
		var b bucket
		if err := ctx.RegisterResource("test:index:Bucket", "logs", pulumi.Map{"region": pulumi.String("north")}, &b); err != nil {
			return err
		}
		use(&b)
		return nil
	}, pulumi.WithMocks("project", "stack", echo{}))
	if err != nil {
		t.Fatal(err)
	}
}

func TestProgramWaitsForCallbacks(t *testing.T) {
	for name, derive := range map[string]func(*bucket) pulumi.Output{
		"Map": func(b *bucket) pulumi.Output {
			return outputs.Map(list(b), func(b *bucket) pulumi.IDOutput { return b.ID() })
		},
		"Template": func(b *bucket) pulumi.Output { return outputs.Template("{{.Region}}", b) },
	} {
		var finished atomic.Bool
		withBucket(t, func(b *bucket) {
			derive(b).ApplyT(func(any) bool {
				time.Sleep(20 * time.Millisecond)
				return finished.Swap(true)
			})
		})
		if !finished.Load() {
			t.Errorf("%s: the program ended before a callback on the result did", name)
		}
	}
}
