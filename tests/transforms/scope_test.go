package transforms_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/autoscaling"
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/ec2"
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/iam"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/plumbline-iac/plumbline/autotag"
	"github.com/plumbline-iac/plumbline/tests/rig"
	"github.com/plumbline-iac/plumbline/transforms"
)

func newFleet(ctx *pulumi.Context, name string, size int, opts ...pulumi.ResourceOption) {
	check(ctx.RegisterRemoteComponentResource("fleet:index:Fleet", name, pulumi.Map{"size": pulumi.Int(size)}, &pulumi.ResourceState{}, append(opts, pulumi.Version("1.0.0"))...))
}

func newVpc(ctx *pulumi.Context, name string, opts ...pulumi.ResourceOption) *ec2.Vpc {
	return must(ec2.NewVpc(ctx, name, &ec2.VpcArgs{CidrBlock: pulumi.String("10.0.0.0/16")}, opts...))
}

func plain(ctx *pulumi.Context, tags pulumi.StringMap) pulumi.ResourceOption {
	return pulumi.Transforms([]pulumi.ResourceTransform{transforms.AutoTags(ctx, tags)})
}

func wantTags(t *testing.T, state rig.State, want map[string]string) {
	t.Helper()
	for name, tags := range want {
		if got := tagsOf(state.Resource(name)); got != tags {
			t.Errorf("%s: got %s, want %s", name, got, tags)
		}
	}
}

func TestRemoteChildrenAndNearerScopes(t *testing.T) {
	t.Parallel()
	for _, winner := range []autotag.Conflict{autotag.ResourceWins, autotag.AutoTagWins} {
		stack := rig.New(t).Inline("shop", func(ctx *pulumi.Context) error {
			check(transforms.RegisterAutoTags(ctx, owner("stack"), autotag.OnConflict(winner)))
			var picky pulumi.ProviderResourceState
			check(ctx.RegisterResource("pulumi:providers:aws", "picky", pulumi.Map{"ignoreTags": pulumi.String(`{"keys":["Owner"]}`)}, &picky, pulumi.Version("6.83.4")))
			newFleet(ctx, "far", 1)
			newFleet(ctx, "near", 1, transforms.WithAutoTags(ctx, owner("near")))
			newFleet(ctx, "ignored", 1, pulumi.Providers(&picky))
			newVpc(ctx, "ignoring", pulumi.Provider(&picky))
			parent := newVpc(ctx, "plain", plain(ctx, owner("plain")))
			newVpc(ctx, "under-plain", pulumi.Parent(parent), transforms.WithAutoTags(ctx, owner("nearest")))
			return nil
		})
		stack.Up().MustSucceed()
		wantTags(t, stack.Export(), map[string]string{
			"far-vpc":   "{Name:far,Owner:stack}",
			"far-group": "[{key:Role,propagateAtLaunch:false,value:worker},{key:Owner,propagateAtLaunch:true,value:stack}]",
			"near-vpc":  "{Name:near,Owner:near}", "ignored-vpc": "{Name:ignored}", "ignoring": "null",
			"plain": "{Owner:plain}", "under-plain": "{Owner:nearest}",
		})
		if dependencies := stack.Export().Resource("far-group").PropertyDependencies["serviceLinkedRoleArn"]; len(dependencies) != 1 {
			t.Errorf("a remote child's property dependencies are %v", dependencies)
		}
		stack.Up().MustChangeNothing()
	}
}

func TestATagFromAResourceOfTheSameStack(t *testing.T) {
	t.Parallel()
	stack := rig.New(t).Inline("shop", func(ctx *pulumi.Context) error {
		first := newVpc(ctx, "first")
		// It reaches the engine only after the transform is registered, and the tags wait for it.
		source := must(ec2.NewSubnet(ctx, "source", &ec2.SubnetArgs{VpcId: first.ID()}))
		check(transforms.RegisterAutoTags(ctx, pulumi.StringMap{"Subnet": source.ID(), "Owner": pulumi.String("pay")}))
		newVpc(ctx, "tagged")
		newFleet(ctx, "fleet", 1)
		return nil
	})
	stack.Preview(rig.Pack(`{"required-tags": {"keys": ["Subnet"], "exclude": ["*::first", "*::source"]}}`)).MustBeClean()
	if warnings := stack.Up().MustSucceed().Messages("warning"); !slices.ContainsFunc(warnings, func(m string) bool { return strings.Contains(m, "declared before RegisterAutoTags") }) {
		t.Errorf("warnings: %q", warnings)
	}
	state := stack.Export()
	id := string(state.Resource("source").ID)
	wantTags(t, state, map[string]string{"source": "null", "tagged": "{Owner:pay,Subnet:" + id + "}", "fleet-vpc": "{Name:fleet,Owner:pay,Subnet:" + id + "}"})
	stack.Up().MustChangeNothing()
}

func TestSkipsAndRefusalsReachTheUser(t *testing.T) {
	t.Parallel()
	stack := rig.New(t).Inline("shop", func(ctx *pulumi.Context) error {
		check(transforms.RegisterAutoTags(ctx, owner("pay"), autotag.Exclude("aws:ec2:Vpc", "aws:ec2/subnt:Subnet")))
		newVpc(ctx, "excluded")
		must(ec2.NewLaunchTemplate(ctx, "a", nil))
		must(ec2.NewLaunchTemplate(ctx, "b", nil))
		return nil
	})
	result := stack.Up().MustSucceed()
	for severity, want := range map[string]string{"info": "opt in with autotag.TagSpecifications()", "warning": `"aws:ec2/subnet:Subnet"`} {
		if notes := slices.DeleteFunc(result.Messages(severity), func(m string) bool { return !strings.Contains(m, want) }); len(notes) != 1 {
			t.Errorf("want %s once, in %q", want, result.Messages(severity))
		}
	}
	wantTags(t, stack.Export(), map[string]string{"excluded": "null"})
	stack.SetProgram(func(ctx *pulumi.Context) error {
		_, err := iam.NewRole(ctx, "deployer", &iam.RoleArgs{AssumeRolePolicy: pulumi.String("{}")}, plain(ctx, owner("R&D")))
		return err
	})
	if result := stack.Preview(); result.Err == nil || !strings.Contains(result.Err.Error()+result.Text, `"deployer": tags: the value "R&D" of "Owner" holds "&"`) {
		t.Errorf("got %v", result.Err)
	}
}

func TestAutoscaledSizeIsIgnored(t *testing.T) {
	t.Parallel()
	sized := func(size int) pulumi.RunFunc {
		return func(ctx *pulumi.Context) error {
			check(transforms.RegisterIgnoreAutoscaledSize(ctx))
			check(ctx.RegisterStackTransformation(func(args *pulumi.ResourceTransformationArgs) *pulumi.ResourceTransformationResult {
				return &pulumi.ResourceTransformationResult{Props: args.Props, Opts: args.Opts}
			}))
			newFleet(ctx, "fleet", size)
			_, err := autoscaling.NewGroup(ctx, "group", &autoscaling.GroupArgs{MinSize: pulumi.Int(0), MaxSize: pulumi.Int(9), DesiredCapacity: pulumi.Int(size)},
				pulumi.DeletedWith(newVpc(ctx, "vpc")))
			return err
		}
	}
	stack := rig.New(t).Inline("shop", sized(1))
	stack.Up().MustSucceed()
	stack.SetProgram(sized(5))
	if changes := slices.DeleteFunc(stack.Up().MustSucceed().Changes(), func(c string) bool { return c == "update fleet" }); len(changes) > 0 {
		t.Errorf("changes: %v", changes)
	}
	if stack.Export().Resource("group").DeletedWith == "" {
		t.Error("DeletedWith was lost")
	}
}

// The program's own transformation asserts the type of the Args after ours has run.
func TestALaterTransformationGetsTypedArgs(t *testing.T) {
	t.Parallel()
	stack := rig.New(t).Inline("shop", func(ctx *pulumi.Context) error {
		check(transforms.RegisterAutoTags(ctx, owner("pay"), autotag.TagSpecifications("instance")))
		check(ctx.RegisterStackTransformation(func(args *pulumi.ResourceTransformationArgs) *pulumi.ResourceTransformationResult {
			if args.Name == "group" {
				group := args.Props.(*autoscaling.GroupArgs)
				group.MaxSize, group.Tags = pulumi.Int(7), append(group.Tags.(autoscaling.GroupTagArray), groupTag("Late"))
			}
			return &pulumi.ResourceTransformationResult{Props: args.Props, Opts: args.Opts}
		}))
		template := must(ec2.NewLaunchTemplate(ctx, "template", nil))
		must(ec2.NewInstance(ctx, "instance", &ec2.InstanceArgs{RootBlockDevice: ec2.InstanceRootBlockDeviceArgs{VolumeSize: pulumi.Int(8)}}, pulumi.DeletedWith(template)))
		_, err := autoscaling.NewGroup(ctx, "group", &autoscaling.GroupArgs{MinSize: pulumi.Int(0), MaxSize: pulumi.Int(1), Tags: autoscaling.GroupTagArray{groupTag("Own")}},
			pulumi.DeletedWith(template))
		return err
	})
	stack.Up().MustSucceed()
	state := stack.Export()
	group := state.Resource("group")
	wantTags(t, state, map[string]string{"template": "{Owner:pay}"})
	if tags := rig.Decode[[]rig.GroupTag](t, group.Inputs["tags"]); len(tags) != 3 || !slices.Contains(tags, rig.GroupTag{Key: "Owner", Value: "pay", PropagateAtLaunch: true}) {
		t.Errorf("the Group has %v", tags)
	}
	root := rig.Decode[struct {
		VolumeSize int
		Tags       map[string]string
	}](t, state.Resource("instance").Inputs["rootBlockDevice"])
	if group.Inputs["maxSize"] != 7.0 || group.DeletedWith == "" || state.Resource("template").Inputs["tagSpecifications"] == nil || root.VolumeSize != 8 || root.Tags["Owner"] != "pay" {
		t.Errorf("got %+v and %+v", group, root)
	}
}

func groupTag(key string) autoscaling.GroupTagArgs {
	return autoscaling.GroupTagArgs{Key: pulumi.String(key), Value: pulumi.String("v"), PropagateAtLaunch: pulumi.Bool(false)}
}
