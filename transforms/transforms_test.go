package transforms

import (
	"context"
	"encoding/json"
	"errors"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/propertyrpc"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/plumbline-iac/plumbline/autotag"
)

// vpcArgs has the form of a generated SDK's Args.
type vpcArgs struct {
	CidrBlock pulumi.StringPtrInput
	Tags      pulumi.StringMapInput
}

type plainVpcArgs struct {
	CidrBlock *string           `pulumi:"cidrBlock"`
	Tags      map[string]string `pulumi:"tags"`
}

func (vpcArgs) ElementType() reflect.Type { return reflect.TypeFor[plainVpcArgs]() }

type vpcState struct{ vpcArgs }

type custom struct{ pulumi.CustomResourceState }

type component struct{ pulumi.ResourceState }

type provider struct{ pulumi.ProviderResourceState }

type mocks struct {
	mutex      sync.Mutex
	registered map[string]pulumi.MockResourceArgs
}

func (m *mocks) Call(pulumi.MockCallArgs) (resource.PropertyMap, error) {
	return resource.PropertyMap{}, nil
}

func (m *mocks) NewResource(args pulumi.MockResourceArgs) (string, resource.PropertyMap, error) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.registered[args.Name] = args
	return args.Name + "-id", args.Inputs, nil
}

// tags returns a resource's tags as JSON, with a secret as ["secret", value].
func (m *mocks) tags(name string) string {
	var plain func(resource.PropertyValue) (any, bool)
	plain = func(v resource.PropertyValue) (any, bool) {
		if v.IsSecret() {
			return []any{"secret", v.SecretValue().Element.MapRepl(nil, plain)}, true
		}
		return "unknown", v.IsComputed()
	}
	inputs := m.registered[name].Inputs
	// The mock monitor leaves unknowns out of Inputs.
	if request := m.registered[name].RegisterRPC; request != nil {
		sent, err := propertyrpc.Unmarshal(request.GetObject())
		must(err)
		inputs = resource.ToResourcePropertyMap(sent)
	}
	encoded, err := json.Marshal(inputs["tags"].MapRepl(nil, plain))
	if err != nil {
		panic(err)
	}
	return strings.ReplaceAll(string(encoded), `"`, "")
}

func (m *mocks) want(t *testing.T, tags map[string]string) {
	t.Helper()
	for name, want := range tags {
		if _, registered := m.registered[name]; !registered || m.tags(name) != want {
			t.Errorf("%s: got %s, want %s", name, m.tags(name), want)
		}
	}
}

// mocked is a program under mocks. Its helpers panic on an error, which the SDK turns into the run's.
type mocked struct{ *pulumi.Context }

func must(err error) {
	if err != nil {
		panic(err)
	}
}

func (p mocked) add(typ, name string, args pulumi.Input, opts ...pulumi.ResourceOption) *custom {
	var made custom
	must(p.RegisterResource(typ, name, args, &made, opts...))
	return &made
}

func (p mocked) vpc(name string, tags pulumi.StringMapInput, opts ...pulumi.ResourceOption) *custom {
	return p.add("aws:ec2/vpc:Vpc", name, &vpcArgs{CidrBlock: pulumi.String("10.0.0.0/16"), Tags: tags}, opts...)
}

func (p mocked) team(opts ...pulumi.ResourceOption) pulumi.ResourceOption {
	var made component
	must(p.RegisterComponentResource("test:index:Component", "team", &made, opts...))
	return pulumi.Parent(&made)
}

func try(program func(mocked), opts ...pulumi.RunOption) (*mocks, error) {
	m := &mocks{registered: map[string]pulumi.MockResourceArgs{}}
	return m, pulumi.RunErr(func(ctx *pulumi.Context) error { program(mocked{ctx}); return nil }, append(opts, pulumi.WithMocks("shop", "dev", m))...)
}

func run(t *testing.T, program func(mocked), opts ...pulumi.RunOption) *mocks {
	t.Helper()
	m, err := try(program, opts...)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func owner(value string) pulumi.StringMap { return pulumi.StringMap{"Owner": pulumi.String(value)} }

func TestEveryFormOfArgsAndTags(t *testing.T) {
	own := pulumi.StringMap{"Name": pulumi.String("a")}
	args := &vpcArgs{Tags: own}
	m := run(t, func(p mocked) {
		auto := owner("pay")
		must(RegisterAutoTags(p.Context, auto))
		auto["Late"] = pulumi.String("a change after the call")
		p.add("aws:ec2/vpc:Vpc", "own", args)
		p.add("aws:ec2/vpc:Vpc", "nil", nil)
		p.add("aws:ec2/vpc:Vpc", "typed nil", (*vpcArgs)(nil))
		p.vpc("output", own.ToStringMapOutput())
		p.vpc("secret map", pulumi.ToSecret(own).(pulumi.StringMapInput))
		p.vpc("secret value", pulumi.StringMap{"Key": pulumi.ToSecret("k").(pulumi.StringInput)})
		p.add("aws:autoscaling/group:Group", "group", pulumi.Map{"tags": own})
		p.add("aws:iam/group:Group", "untaggable", nil)
		p.add("random:index/randomId:RandomId", "foreign", nil)
		must(p.ReadResource("aws:ec2/vpc:Vpc", "read", pulumi.ID("vpc-1"), (*vpcState)(nil), &custom{}))
		p.vpc("orphan", nil, pulumi.Parent(&component{}))
	})
	m.want(t, map[string]string{
		"own": "{Name:a,Owner:pay}", "nil": "{Owner:pay}", "typed nil": "{Owner:pay}", "output": "{Name:a,Owner:pay}", "orphan": "{Owner:pay}",
		"secret map": "[secret,{Name:a,Owner:pay}]", "secret value": "{Key:[secret,k],Owner:pay}",
		"group":      "[{key:Name,propagateAtLaunch:true,value:a},{key:Owner,propagateAtLaunch:true,value:pay}]",
		"untaggable": "null", "foreign": "null", "read": "null",
	})
	if len(own) != 1 || !reflect.DeepEqual(args, &vpcArgs{Tags: own}) {
		t.Errorf("the caller's values were changed: %v", args)
	}
}

func TestAutoTagsThatAreOutputs(t *testing.T) {
	unknown := pulumi.UnsafeUnknownOutput(nil)
	m := run(t, func(p mocked) {
		source := p.vpc("source", nil)
		p.vpc("from a resource", nil, WithAutoTags(p.Context, pulumi.StringMap{"Id": source.ID().ToStringOutput()}))
		p.vpc("secret", owner("own"), WithAutoTags(p.Context, pulumi.ToSecret(pulumi.StringMap{"Key": pulumi.String("k")}).(pulumi.StringMapInput)))
		p.vpc("one unknown", owner("own"), WithAutoTags(p.Context, pulumi.StringMap{"A": unknown.ApplyT(func(any) string { return "" }).(pulumi.StringInput)}))
		p.vpc("all unknown", owner("own"), WithAutoTags(p.Context, unknown.ApplyT(func(any) map[string]string { return nil }).(pulumi.StringMapInput)))
		p.vpc("none", nil, WithAutoTags(p.Context, nil))
	}, func(info *pulumi.RunInfo) { info.DryRun = true })
	m.want(t, map[string]string{
		"from a resource": "{Id:source-id}", "secret": "{Key:[secret,k],Owner:own}", "one unknown": "{A:unknown,Owner:own}", "all unknown": "unknown", "none": "null",
	})
	if urns := m.registered["from a resource"].RegisterRPC.GetPropertyDependencies()["tags"].GetUrns(); len(urns) != 1 || !strings.HasSuffix(urns[0], "::source") {
		t.Errorf("tags depend on %v", urns)
	}
}

func TestTheNearestScopeWins(t *testing.T) {
	for _, winner := range []autotag.Conflict{autotag.ResourceWins, autotag.AutoTagWins, autotag.ConflictIsError} {
		run(t, func(p mocked) {
			must(RegisterAutoTags(p.Context, pulumi.StringMap{"Owner": pulumi.String("stack"), "Env": pulumi.String("dev")}, autotag.OnConflict(winner)))
			team := p.team(WithAutoTags(p.Context, owner("team"), autotag.OnConflict(winner)))
			p.vpc("child", nil, team)
			p.vpc("own", nil, team, WithAutoTags(p.WithValue(t, nil), owner("own")))
			p.vpc("excluded", nil, WithAutoTags(p.Context, owner("own"), autotag.Exclude("aws:ec2/*")))
		}).want(t, map[string]string{"child": "{Env:dev,Owner:team}", "own": "{Env:dev,Owner:own}", "excluded": "{Env:dev,Owner:stack}"})
	}
}

func TestOtherTransformationsKeepTheirOptionsAndTypes(t *testing.T) {
	adding := func(option pulumi.ResourceOption) pulumi.ResourceTransformation {
		return func(args *pulumi.ResourceTransformationArgs) *pulumi.ResourceTransformationResult {
			if _, isVpc := args.Props.(*vpcArgs); !isVpc {
				return nil
			}
			return &pulumi.ResourceTransformationResult{Props: args.Props, Opts: append(args.Opts, option)}
		}
	}
	protecting := pulumi.Transformations([]pulumi.ResourceTransformation{adding(pulumi.Protect(true))})
	m := run(t, func(p mocked) {
		must(RegisterAutoTags(p.Context, owner("pay")))
		p.vpc("own", nil, protecting)
		p.vpc("inherited", nil, p.team(protecting), WithAutoTags(p.Context, pulumi.StringMap{"Key": pulumi.ToSecret("k").(pulumi.StringInput)}))
	})
	m.want(t, map[string]string{"own": "{Owner:pay}", "inherited": "{Key:[secret,k],Owner:pay}"})
	before := run(t, func(p mocked) {
		must(p.RegisterStackTransformation(adding(pulumi.Protect(true))))
		must(RegisterAutoTags(p.Context, owner("pay")))
		p.vpc("stack", nil)
	})
	for name, args := range map[string]pulumi.MockResourceArgs{"own": m.registered["own"], "inherited": m.registered["inherited"], "stack": before.registered["stack"]} {
		if !args.RegisterRPC.GetProtect() {
			t.Errorf("%s lost the option that a transformation gave it", name)
		}
	}
}

func TestProviderSettingsAreSeen(t *testing.T) {
	tags := pulumi.StringMap{"Owner": pulumi.String("pay"), "Run": pulumi.String("1")}
	run(t, func(p mocked) {
		var explicit provider
		must(p.RegisterResource("pulumi:providers:aws", "explicit", pulumi.Map{"ignoreTags": pulumi.Map{"keys": pulumi.ToStringArray([]string{"Owner"})}}, &explicit))
		must(RegisterAutoTags(p.Context, tags))
		p.vpc("default", nil)
		p.vpc("direct", nil, pulumi.Provider(&explicit))
		p.vpc("inherited", nil, p.team(pulumi.Providers(&explicit)))
		p.add("aws:s3/accessPoint:AccessPoint", "v6", nil, pulumi.Version("6.83.4"))
		p.add("aws:s3/accessPoint:AccessPoint", "v7", nil, pulumi.Version("7.48.0"))
		p.add("aws:s3/accessPoint:AccessPoint", "between, with the field", &vpcArgs{}, pulumi.Version("7.5.0"))
	}, func(info *pulumi.RunInfo) { info.Config = map[string]string{"aws:ignoreTags": `{"keys":["Run"]}`} }).want(t, map[string]string{
		"default": "{Owner:pay}", "direct": "{Run:1}", "inherited": "{Run:1}", "v6": "null", "v7": "{Owner:pay}", "between, with the field": "{Owner:pay}",
	})
}

func TestErrorsNameTheirCause(t *testing.T) {
	for want, program := range map[string]func(mocked){
		`cannot tag aws:iam/role:Role "deployer": tags: the value "R&D" of "Owner" holds "&"`: func(p mocked) {
			p.add("aws:iam/role:Role", "deployer", nil, WithAutoTags(p.Context, owner("R&D")))
		},
		`exclude: bad pattern "aws:ec2/["`: func(p mocked) { p.vpc("a", nil, WithAutoTags(p.Context, owner("a"), autotag.Exclude("aws:ec2/["))) },
		"the lookup failed": func(p mocked) {
			failed := pulumi.String("").ToStringOutput().ApplyT(func(string) (string, error) { return "", errors.New("the lookup failed") })
			p.vpc("a", nil, WithAutoTags(p.Context, pulumi.StringMap{"A": failed.(pulumi.StringInput)}))
		},
	} {
		if _, err := try(program); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

// slowMocks hold back one resource until the wait for it has been warned of.
type slowMocks struct {
	*mocks
	warned chan struct{}
}

type warnings struct {
	pulumi.Log
	warned chan struct{}
}

func (*warnings) Debug(string, *pulumi.LogArgs) error { return nil }

func (w *warnings) Warn(message string, _ *pulumi.LogArgs) error {
	if strings.Contains(message, `still waiting for the value of ["Id"]`) {
		close(w.warned)
	}
	return nil
}

func (m slowMocks) NewResource(args pulumi.MockResourceArgs) (string, resource.PropertyMap, error) {
	if args.Name == "slow" {
		select {
		case <-m.warned:
		case <-time.After(time.Minute):
			return "", nil, errors.New("no warning named the key")
		}
	}
	return m.mocks.NewResource(args)
}

func TestATagWaitsAsLongAsItsResourceTakes(t *testing.T) {
	defer func(usual time.Duration) { patience = usual }(patience)
	patience = 20 * time.Millisecond
	log := warnings{warned: make(chan struct{})}
	m := slowMocks{&mocks{registered: map[string]pulumi.MockResourceArgs{}}, log.warned}
	if err := pulumi.RunErr(func(ctx *pulumi.Context) error {
		p := mocked{ctx}
		ctx.Log = &log
		must(RegisterAutoTags(ctx, pulumi.StringMap{"Id": pulumi.Sprintf("%s", p.vpc("slow", nil).ID())}))
		p.vpc("tagged", nil)
		// An excluded type may be the source even when it is declared later.
		id, resolve := pulumi.DeferredOutput[string](ctx.Context())
		team := p.team(WithAutoTags(ctx, pulumi.StringMap{"Role": id.Untyped().(pulumi.StringInput)}, autotag.Exclude("aws:iam/*")))
		p.vpc("early", nil, team)
		resolve(p.add("aws:iam/role:Role", "role", nil, team).ID().ToStringOutput())
		return nil
	}, pulumi.WithMocks("shop", "dev", m)); err != nil {
		t.Fatal(err)
	}
	m.want(t, map[string]string{"tagged": "{Id:slow-id}", "early": "{Id:slow-id,Role:role-id}"})
}

func TestIgnoreAutoscaledSize(t *testing.T) {
	scaling := pulumi.Map{"scalingConfig": pulumi.Map{"desiredSize": pulumi.Int(1)}}
	m := run(t, func(p mocked) {
		must(RegisterIgnoreAutoscaledSize(p.Context))
		must(RegisterAutoTags(p.Context, owner("pay")))
		p.add("aws:eks/nodeGroup:NodeGroup", "nodes", scaling, pulumi.IgnoreChanges([]string{"labels"}))
		p.add("aws:autoscaling/group:Group", "group", nil)
		p.add("aws-native:eks:Nodegroup", "unscaled", nil)
	})
	for name, want := range map[string][]string{"nodes": {"labels", "scalingConfig.desiredSize"}, "group": {"desiredCapacity"}, "unscaled": nil} {
		if got := m.registered[name].RegisterRPC.GetIgnoreChanges(); !slices.Equal(got, want) {
			t.Errorf("%s ignores %v", name, got)
		}
	}
	args := &pulumi.ResourceTransformArgs{Type: "aws:ecs/service:Service"}
	result := IgnoreAutoscaledSize(context.Background(), args)
	if args.Opts = result.Opts; !slices.Equal(result.Opts.IgnoreChanges, []string{"desiredCount"}) || IgnoreAutoscaledSize(context.Background(), args) != nil {
		t.Errorf("got %+v, and then not nil", result.Opts)
	}
}
