package transforms_test

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/blang/semver"
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/autoscaling"
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/ec2"
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/iam"
	"github.com/pulumi/pulumi/sdk/v3"
	"github.com/pulumi/pulumi/sdk/v3/go/common/apitype"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/plumbline-iac/plumbline/autotag"
	"github.com/plumbline-iac/plumbline/tests/rig"
	"github.com/plumbline-iac/plumbline/transforms"
)

func must[T any](value T, err error) T {
	check(err)
	return value
}

// check panics inside a program, which the Automation API reports as the update's error.
func check(err error) {
	if err != nil {
		panic(err)
	}
}

func owner(value string) pulumi.StringMap { return pulumi.StringMap{"Owner": pulumi.String(value)} }

var requireOwner = rig.Pack(`{"required-tags": {"keys": ["Owner"]}}`)

func asksForUpgrade(message string) bool { return strings.Contains(message, "v3.280.0") }

// tagging turns auto-tags on in a program, and returns the options that its resources need for that.
type tagging func(*pulumi.Context) []pulumi.ResourceOption

func untagged(*pulumi.Context) []pulumi.ResourceOption { return nil }

var losslessForms = map[string]tagging{
	"RegisterAutoTags": func(ctx *pulumi.Context) []pulumi.ResourceOption {
		check(transforms.RegisterAutoTags(ctx, owner("pay")))
		return nil
	},
	"WithAutoTags": func(ctx *pulumi.Context) []pulumi.ResourceOption {
		return []pulumi.ResourceOption{transforms.WithAutoTags(ctx, owner("pay"))}
	},
}

// everyOption uses every resource option that state records.
func everyOption(tag tagging, hooksRun *atomic.Int32) pulumi.RunFunc {
	return func(ctx *pulumi.Context) error {
		tagged := tag(ctx)
		with := func(opts ...pulumi.ResourceOption) []pulumi.ResourceOption { return append(opts, tagged...) }
		var provider pulumi.ProviderResourceState
		check(ctx.RegisterResource("pulumi:providers:aws", "west", pulumi.Map{"region": pulumi.String("eu-west-1")}, &provider, pulumi.Version("6.83.4")))
		hook := must(ctx.RegisterResourceHook("count", func(*pulumi.ResourceHookArgs) error { hooksRun.Add(1); return nil }, nil))

		vpc := must(ec2.NewVpc(ctx, "vpc", &ec2.VpcArgs{CidrBlock: pulumi.String("10.0.0.0/16")}, with(pulumi.Protect(true), pulumi.RetainOnDelete(true))...))
		role := must(iam.NewRole(ctx, "role", &iam.RoleArgs{AssumeRolePolicy: pulumi.String("{}")}, with(pulumi.Provider(&provider))...))
		subnet := must(ec2.NewSubnet(ctx, "subnet", &ec2.SubnetArgs{
			VpcId: vpc.ID(), CidrBlock: pulumi.ToSecret("10.0.1.0/24").(pulumi.StringOutput),
			Tags: pulumi.StringMap{"Vpc": vpc.ID(), "Token": pulumi.ToSecret("hunter2").(pulumi.StringOutput), "Plain": pulumi.String("a")},
		}, with(
			pulumi.DeletedWith(vpc), pulumi.ReplaceWith([]pulumi.Resource{vpc}), pulumi.HideDiffs([]string{"cidrBlock"}),
			pulumi.ReplacementTrigger(pulumi.String("v1")), pulumi.DependsOn([]pulumi.Resource{role}), pulumi.IgnoreChanges([]string{"availabilityZone"}),
			pulumi.ReplaceOnChanges([]string{"cidrBlock"}), pulumi.AdditionalSecretOutputs([]string{"arn"}), pulumi.Timeouts(&pulumi.CustomTimeouts{Create: "5m"}),
			pulumi.Aliases([]pulumi.Alias{{Name: pulumi.String("old-subnet")}}), pulumi.ResourceHooks(&pulumi.ResourceHookBinding{AfterCreate: []*pulumi.ResourceHook{hook}}),
		)...))
		must(ec2.NewInstance(ctx, "instance", &ec2.InstanceArgs{
			Ami: pulumi.String("ami-1"), InstanceType: ec2.InstanceType_T3_Small, SubnetId: subnet.ID(),
			MetadataOptions: &ec2.InstanceMetadataOptionsArgs{HttpTokens: pulumi.StringPtr("required")},
			RootBlockDevice: &ec2.InstanceRootBlockDeviceArgs{VolumeSize: pulumi.Int(8), KmsKeyId: pulumi.ToSecret(role.Arn).(pulumi.StringOutput)},
		}, with(pulumi.DeletedWith(subnet))...))
		template := must(ec2.NewLaunchTemplate(ctx, "template", nil, tagged...))
		must(autoscaling.NewGroup(ctx, "group", &autoscaling.GroupArgs{
			MinSize: pulumi.Int(0), MaxSize: pulumi.Int(1), LaunchTemplate: autoscaling.GroupLaunchTemplateArgs{Id: template.ID()},
			Tags: autoscaling.GroupTagArray{autoscaling.GroupTagArgs{Key: pulumi.String("Vpc"), Value: vpc.ID(), PropagateAtLaunch: pulumi.Bool(false)}},
		}, with(pulumi.Parent(template), pulumi.DeletedWith(template))...))
		return nil
	}
}

// withoutOwner removes the auto-tag from a value of the state, and whatever held nothing else.
func withoutOwner(value any) any {
	switch value := value.(type) {
	case map[string]any:
		kept := map[string]any{}
		for key, entry := range value {
			if entry = withoutOwner(entry); key != "Owner" && entry != nil {
				kept[key] = entry
			}
		}
		if len(kept) == 0 || value["key"] == "Owner" {
			return nil
		}
		return kept
	case []any:
		kept := slices.DeleteFunc(slices.Clone(value), func(item any) bool { return withoutOwner(item) == nil })
		if len(kept) == 0 {
			return nil
		}
		return kept
	}
	return value
}

// comparableState returns each resource's state as text, less the auto-tag and what differs between any two runs.
func comparableState(t *testing.T, state rig.State) map[string]string {
	t.Helper()
	texts := map[string]string{}
	for _, r := range state.Resources {
		r.Created, r.Modified, r.SourcePosition, r.StackTrace = nil, nil, "", nil
		r.Provider = r.Provider[:max(strings.LastIndex(r.Provider, "::"), 0)]
		if strings.HasPrefix(string(r.Type), "pulumi:providers:") {
			r.ID = ""
		}
		slices.Sort(r.Dependencies)
		texts[r.URN.Name()] = string(must(json.Marshal(withoutOwner(rig.Decode[map[string]any](t, r)))))
	}
	return texts
}

func TestStateDiffersInTagsAlone(t *testing.T) {
	t.Parallel()
	var hooksRun atomic.Int32
	plain := rig.New(t).Inline("shop", everyOption(untagged, &hooksRun))
	plain.Up().MustSucceed()
	want := comparableState(t, plain.Export())
	for _, field := range []string{"deletedWith", "replaceWith", "hideDiff", "replacementTrigger", "resourceHooks", "propertyDependencies", "plaintext"} {
		if !strings.Contains(want["subnet"], field) {
			t.Fatalf("the untagged state has no %s to compare: %s", field, want["subnet"])
		}
	}
	for name, form := range losslessForms {
		t.Run(name, func(t *testing.T) {
			hooksRun.Store(0)
			stack := rig.New(t).Inline("shop", everyOption(form, &hooksRun))
			warnings := slices.Concat(stack.Preview(requireOwner).MustBeClean().Messages("warning"), stack.Up().MustSucceed().Messages("warning"))
			if slices.ContainsFunc(warnings, asksForUpgrade) {
				t.Errorf("nothing is lost, but the warnings are %q", warnings)
			}
			state := stack.Export()
			got := comparableState(t, state)
			for _, resource := range slices.Sorted(maps.Keys(want)) {
				if got[resource] != want[resource] {
					t.Errorf("%s\n got %s\nwant %s", resource, got[resource], want[resource])
				}
			}
			for _, resource := range []string{"vpc", "role", "subnet", "instance", "template", "group"} {
				if !strings.Contains(tagsOf(state.Resource(resource)), "pay") {
					t.Errorf("%s has tags %s", resource, tagsOf(state.Resource(resource)))
				}
			}
			if hooksRun.Load() != 1 {
				t.Errorf("the hook ran %d times", hooksRun.Load())
			}
			stack.Up().MustChangeNothing()
		})
	}
}

func TestTurningTagsOnOnlyUpdatesAndAliasesStillWork(t *testing.T) {
	t.Parallel()
	named := func(name string, tag tagging, opts ...pulumi.ResourceOption) pulumi.RunFunc {
		return func(ctx *pulumi.Context) error {
			_, err := ec2.NewVpc(ctx, name, &ec2.VpcArgs{CidrBlock: pulumi.String("10.0.0.0/16")}, append(tag(ctx), opts...)...)
			return err
		}
	}
	for name, form := range losslessForms {
		stack := rig.New(t).Inline("shop", named("old", untagged))
		stack.Up().MustSucceed()
		stack.SetProgram(named("new", form, pulumi.Aliases([]pulumi.Alias{{Name: pulumi.String("old")}})))
		if changes := stack.Up().MustSucceed().Changes(); !slices.Equal(changes, []string{"update new"}) {
			t.Errorf("%s: %v", name, changes)
		}
	}
}

// The docs list these losses of an old SDK. A new one has none.
func TestWhatAPlainTransformLoses(t *testing.T) {
	t.Parallel()
	stack := rig.New(t).Inline("shop", everyOption(func(ctx *pulumi.Context) []pulumi.ResourceOption {
		return []pulumi.ResourceOption{pulumi.Transforms([]pulumi.ResourceTransform{transforms.AutoTags(ctx, owner("pay"), autotag.TagSpecifications())})}
	}, new(atomic.Int32)))
	stack.Preview(requireOwner).MustBeClean()
	warnings := stack.Up().MustSucceed().Messages("warning")
	state := stack.Export()
	subnet, vpc := state.Resource("subnet"), state.Resource("vpc")
	kept := []bool{subnet.DeletedWith != "", subnet.ReplaceWith != nil, subnet.HideDiff != nil, subnet.ReplacementTrigger != nil, len(subnet.PropertyDependencies["vpcId"]) > 0}
	old := sdk.Version.LT(semver.Version{Major: 3, Minor: 280})
	if warned := slices.ContainsFunc(warnings, asksForUpgrade); slices.Contains(kept, old) || warned != old {
		t.Errorf("SDK %s kept %v, with the warnings %q", sdk.Version, kept, warnings)
	}
	if !vpc.Protect || !vpc.RetainOnDelete || len(subnet.Dependencies) != 2 || len(subnet.ResourceHooks) != 1 || len(subnet.IgnoreChanges) != 1 ||
		!strings.Contains(state.Resource("role").Provider, "::west::") || !strings.Contains(tagsOf(subnet), `plaintext:{\Owner\:\pay\`) {
		t.Errorf("more was lost: %+v\n%+v", vpc, subnet)
	}
	stack.Up().MustChangeNothing()
}

func tagsOf(resource apitype.ResourceV3) string {
	return strings.ReplaceAll(string(must(json.Marshal(resource.Inputs["tags"]))), `"`, "")
}
