// Package random_test deploys random programs with and without auto-tags. It declares resources by their tokens, so it
// compiles quickly on any release of the Pulumi SDK.
package random_test

import (
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/plumbline-iac/plumbline/transforms"
)

const (
	vpc    = "aws:ec2/vpc:Vpc"
	group  = "aws:autoscaling/group:Group"
	remote = "fleet:index:Fleet"
)

// hook is an option, or a call for the stack, that takes part in transforming resources.
type hook struct {
	kind hookKind
	// key and value are a scope's one tag.
	key, value string
}

type hookKind int

const (
	scoped hookKind = iota
	plain
	without
	transformation
	transform
)

type node struct {
	typ, name string
	// path is the end of its URN.
	path   string
	parent *node
	hooks  []hook
	// options are indexes into resourceOptions, and other is the earlier resource that they and its inputs refer to.
	options []int
	other   *node
	// picky gives it a provider that ignores the key Team.
	picky, secret bool
}

type spec struct {
	stack []hook
	nodes []*node
}

var resourceOptions = []func(other pulumi.Resource) pulumi.ResourceOption{
	pulumi.DeletedWith,
	func(other pulumi.Resource) pulumi.ResourceOption { return pulumi.ReplaceWith([]pulumi.Resource{other}) },
	func(other pulumi.Resource) pulumi.ResourceOption { return pulumi.DependsOn([]pulumi.Resource{other}) },
	func(pulumi.Resource) pulumi.ResourceOption { return pulumi.HideDiffs([]string{"cidrBlock"}) },
	func(pulumi.Resource) pulumi.ResourceOption { return pulumi.ReplacementTrigger(pulumi.String("v1")) },
	func(pulumi.Resource) pulumi.ResourceOption { return pulumi.RetainOnDelete(true) },
	func(pulumi.Resource) pulumi.ResourceOption { return pulumi.IgnoreChanges([]string{"cidrBlock"}) },
	func(pulumi.Resource) pulumi.ResourceOption { return pulumi.ReplaceOnChanges([]string{"cidrBlock"}) },
	func(pulumi.Resource) pulumi.ResourceOption { return pulumi.AdditionalSecretOutputs([]string{"arn"}) },
	func(pulumi.Resource) pulumi.ResourceOption {
		return pulumi.Timeouts(&pulumi.CustomTimeouts{Create: "5m"})
	},
}

func pick[T any](random *rand.Rand, from ...T) T { return from[random.IntN(len(from))] }

func generate(seed uint64, stack []hook) spec {
	random := rand.New(rand.NewPCG(seed, 0))
	s := spec{stack: stack, nodes: []*node{{typ: vpc, name: "first", path: vpc + "::first"}}}
	parents, customs := []*node{nil, nil}, []*node{s.nodes[0]}
	for len(s.nodes) < 50 {
		n := &node{
			typ: pick(random, vpc, vpc, vpc, vpc, group, group, "test:index:A", "test:index:B", "test:index:C", remote), name: pick(random, "a", "b", "c"),
			parent: pick(random, parents...), other: pick(random, customs...), picky: random.IntN(6) == 0, secret: random.IntN(3) == 0,
		}
		for a := n; a != nil; a = a.parent {
			n.path = a.typ + "$" + n.path
		}
		n.path = n.path[:len(n.path)-1] + "::" + n.name
		if slices.ContainsFunc(s.nodes, func(other *node) bool { return other.path == n.path }) {
			continue
		}
		n.options = random.Perm(len(resourceOptions))[:random.IntN(3)]
		for range pick(random, 0, 0, 1, 1, 2) {
			kind := pick(random, scoped, scoped, scoped, scoped, plain, without, transformation, transform)
			n.hooks = append(n.hooks, hook{kind, pick(random, "Owner", "Team"), fmt.Sprint(len(s.nodes), "-", len(n.hooks))})
		}
		// The two cases in which a secret spreads over its property, as docs/tagging.md says.
		if _, after := splitAtLastScope(s.chain(n)); has(n.hooks, plain) || len(n.hooks) > 0 && has(after, transformation) {
			n.secret = false
		}
		s.nodes = append(s.nodes, n)
		switch n.typ {
		case remote:
			n.options = nil
		case vpc, group:
			customs = append(customs, n)
			if random.IntN(6) == 0 {
				parents = append(parents, n)
			}
		default:
			parents = append(parents, n)
		}
	}
	return s
}

// protectOnce is the transformation that a second call would get wrong: it protects only what it changes.
func protectOnce(args *pulumi.ResourceTransformationArgs) *pulumi.ResourceTransformationResult {
	props, isMap := args.Props.(pulumi.Map)
	if args.Type != vpc || !isMap || props["instanceTenancy"] != nil {
		return nil
	}
	props = maps.Clone(props)
	props["instanceTenancy"] = pulumi.String("default")
	tags := maps.Clone(props["tags"].(pulumi.StringMap))
	tags["Name"] = "prod-" + tags["Name"].(pulumi.String)
	props["tags"] = tags
	return &pulumi.ResourceTransformationResult{Props: props, Opts: append(slices.Clip(args.Opts), pulumi.Protect(true))}
}

func growGroups(_ context.Context, args *pulumi.ResourceTransformArgs) *pulumi.ResourceTransformResult {
	if args.Type != group {
		return nil
	}
	args.Props["maxSize"] = args.Props["maxSize"].(pulumi.Float64) + 1
	return &pulumi.ResourceTransformResult{Props: args.Props, Opts: args.Opts}
}

func (h hook) tags() pulumi.StringMap { return pulumi.StringMap{h.key: pulumi.String(h.value)} }

func (h hook) option(ctx *pulumi.Context, tagged bool) pulumi.ResourceOption {
	switch {
	case h.kind == transformation:
		return pulumi.Transformations([]pulumi.ResourceTransformation{protectOnce})
	case h.kind == transform:
		return pulumi.Transforms([]pulumi.ResourceTransform{growGroups})
	case !tagged:
		return pulumi.Composite()
	case h.kind == plain:
		return pulumi.Transforms([]pulumi.ResourceTransform{transforms.AutoTags(ctx, h.tags())})
	case h.kind == without:
		return transforms.WithoutAutoTags(ctx)
	}
	return transforms.WithAutoTags(ctx, h.tags())
}

func (h hook) register(ctx *pulumi.Context, tagged bool) error {
	switch {
	case h.kind == transformation:
		return ctx.RegisterStackTransformation(protectOnce)
	case h.kind == transform:
		return ctx.RegisterResourceTransform(growGroups)
	case tagged:
		return transforms.RegisterAutoTags(ctx, h.tags())
	}
	return nil
}

func (n *node) inputs(other *pulumi.CustomResourceState) pulumi.Map {
	var id pulumi.StringInput = pulumi.String("none")
	if other != nil {
		id = other.ID().ToStringOutput()
	}
	if n.typ == group {
		own := pulumi.Map{"key": pulumi.String("Name"), "value": pulumi.String(n.name), "propagateAtLaunch": pulumi.Bool(false)}
		return pulumi.Map{"minSize": pulumi.Int(0), "maxSize": pulumi.Int(1), "serviceLinkedRoleArn": id, "tags": pulumi.Array{own}}
	}
	tags := pulumi.StringMap{"Name": pulumi.String(n.name), "Peer": id}
	if n.secret {
		tags["Token"] = pulumi.ToSecret("hunter2").(pulumi.StringOutput)
	}
	return pulumi.Map{"cidrBlock": pulumi.String("10.0.0.0/16"), "ipv4IpamPoolId": id, "tags": tags}
}

func (s spec) program(tagged bool) pulumi.RunFunc {
	return func(ctx *pulumi.Context) error {
		var picky pulumi.ProviderResourceState
		err := ctx.RegisterResource("pulumi:providers:aws", "picky", pulumi.Map{"ignoreTags": pulumi.String(`{"keys":["Team"]}`)}, &picky)
		for _, h := range s.stack {
			if err == nil {
				err = h.register(ctx, tagged)
			}
		}
		made := map[*node]pulumi.Resource{}
		for _, n := range s.nodes {
			if err != nil {
				break
			}
			opts := []pulumi.ResourceOption{pulumi.Parent(made[n.parent])}
			for _, i := range n.options {
				opts = append(opts, resourceOptions[i](made[n.other]))
			}
			for _, h := range n.hooks {
				opts = append(opts, h.option(ctx, tagged))
			}
			if n.picky {
				opts = append(opts, pulumi.Providers(&picky))
			}
			switch other, _ := made[n.other].(*pulumi.CustomResourceState); n.typ {
			case vpc, group:
				made[n] = &pulumi.CustomResourceState{}
				err = ctx.RegisterResource(n.typ, n.name, n.inputs(other), made[n], opts...)
			case remote:
				err = ctx.RegisterRemoteComponentResource(n.typ, n.name, pulumi.Map{}, &pulumi.ResourceState{}, append(opts, pulumi.Version("1.0.0"))...)
			default:
				made[n] = &pulumi.ResourceState{}
				err = ctx.RegisterComponentResource(n.typ, n.name, made[n], opts...)
			}
		}
		return err
	}
}
