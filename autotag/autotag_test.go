package autotag_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/property"
	"github.com/pulumi/pulumi/sdk/v3/go/propertyrpc"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/plumbline-iac/plumbline/autotag"
)

const (
	vpc      = "aws:ec2/vpc:Vpc"
	group    = "aws:autoscaling/group:Group"
	instance = "aws:ec2/instance:Instance"
	template = "aws:ec2/launchTemplate:LaunchTemplate"
	object   = "aws:s3/bucketObjectv2:BucketObjectv2"
	role     = "aws:iam/role:Role"
)

var shorthand = strings.NewReplacer(
	"'", `"`,
	"UNKNOWN", `"04da6b54-80e4-46f7-96ec-b56ff0331ba9"`,
	"SECRET(", `{"4dabf18193072939515e22adb298388d":"1b47061264138c4ac30d75fd1eb44270","value":`, ")", "}",
)

// props reads JSON in single quotes, with UNKNOWN and SECRET(value).
func props(t testing.TB, text string) property.Map {
	t.Helper()
	wire := new(structpb.Struct)
	if text != "" {
		if err := wire.UnmarshalJSON([]byte(shorthand.Replace(text))); err != nil {
			t.Fatalf("%s: %v", text, err)
		}
	}
	decoded, err := propertyrpc.Unmarshal(wire)
	if err != nil {
		t.Fatal(err)
	}
	return decoded
}

func show(inputs property.Map) string {
	encoded, err := json.Marshal(propertyrpc.Marshal(inputs).AsMap())
	return fmt.Sprint(string(encoded), err)
}

func numbered(count int) string {
	var tags []string
	for i := range count {
		tags = append(tags, fmt.Sprintf("'K%d':'v'", i))
	}
	return strings.Join(tags, ",")
}

type opts = []autotag.Option

type mergeCase struct {
	name, typ, inputs, provider string
	// tags is {'Owner':'pay'} when empty, and want is the inputs.
	tags, want string
	opts       opts
	skip, err  string
	effect     autotag.Effect
}

var merges = []mergeCase{
	{name: "no tags yet", typ: vpc, want: `{'tags':{'Owner':'pay'}}`, effect: autotag.InPlace},
	{name: "the resource wins", typ: vpc, inputs: `{'tags':{'Owner':'own'}}`, skip: "its own value"},
	{name: "the auto-tag wins", typ: vpc, inputs: `{'tags':{'Owner':'own'}}`, opts: opts{autotag.OnConflict(autotag.AutoTagWins)}, want: `{'tags':{'Owner':'pay'}}`},
	{name: "a conflict is an error", typ: vpc, inputs: `{'tags':{'Owner':SECRET('own')}}`, opts: opts{autotag.OnConflict(autotag.ConflictIsError)}, err: `"it": tags: key "Owner" is [secret] on the resource`},
	{name: "agreement is no conflict", typ: vpc, inputs: `{'tags':{'Owner':'pay'}}`, opts: opts{autotag.OnConflict(autotag.ConflictIsError)}},
	{name: "secrets stay where they are", typ: vpc, inputs: `{'tags':{'A':SECRET('a')}}`, tags: `{'B':SECRET('b'),'C':UNKNOWN}`, want: `{'tags':{'A':SECRET('a'),'B':SECRET('b'),'C':UNKNOWN}}`},
	{name: "a secret map", typ: vpc, inputs: `{'tags':SECRET({'A':'a'})}`, want: `{'tags':SECRET({'A':'a','Owner':'pay'})}`},
	{name: "unknown tags", typ: vpc, inputs: `{'tags':UNKNOWN}`, skip: "not known yet"},
	{name: "tagsAll is kept in step", typ: vpc, inputs: `{'tagsAll':{'D':'d'}}`, want: `{'tags':{'Owner':'pay'},'tagsAll':{'D':'d','Owner':'pay'}}`},
	{name: "a wrong shape is left for tag-shape", typ: vpc, inputs: `{'tags':['a']}`, skip: "it is a list"},

	{
		name: "a Group keeps its order and flags", typ: group, tags: `{'B':'b','A':'a','Z':'new'}`,
		inputs: `{'tags':[{'key':'Z','value':'z','propagateAtLaunch':false}]}`, opts: opts{autotag.PropagateAtLaunch("B", false), autotag.OnConflict(autotag.AutoTagWins)},
		want: `{'tags':[{'key':'Z','value':'new','propagateAtLaunch':false},{'key':'A','value':'a','propagateAtLaunch':true},{'key':'B','value':'b','propagateAtLaunch':false}]}`,
	},
	{
		name: "a Group's map becomes the list", typ: group, inputs: `{'tags':SECRET({'Z':'z','N':1})}`,
		want: `{'tags':SECRET([{'key':'N','value':'1','propagateAtLaunch':true},{'key':'Z','value':'z','propagateAtLaunch':true},{'key':'Owner','value':'pay','propagateAtLaunch':true}])}`,
	},
	{name: "an unknown key could be ours", typ: group, inputs: `{'tags':[{'key':UNKNOWN}]}`, skip: "cannot be read"},
	{name: "native list", typ: "aws-native:s3:Bucket", want: `{'tags':[{'key':'Owner','value':'pay'}]}`},
	{name: "native map", typ: "aws-native:eks:Nodegroup", want: `{'tags':{'Owner':'pay'}}`},
	{name: "native JSON", typ: "aws-native:glue:Job", want: `{'tags':{'Owner':'pay'}}`},
	{name: "native renamed list", typ: "aws-native:route53:HostedZone", want: `{'hostedZoneTags':[{'key':'Owner','value':'pay'}]}`},
	{name: "native renamed map", typ: "aws-native:cognito:UserPool", want: `{'userPoolTags':{'Owner':'pay'}}`},
	{name: "native group", typ: "aws-native:autoscaling:AutoScalingGroup", want: `{'tags':[{'key':'Owner','value':'pay','propagateAtLaunch':true}]}`},

	{name: "not AWS", typ: "gcp:storage/bucket:Bucket"},
	{name: "an unknown type", typ: "aws:novel/thing:Thing", skip: "does not know"},
	{name: "an untaggable type", typ: "aws:iam/group:Group", skip: "takes no tags"},
	{name: "a selector", typ: "aws:inspector/resourceGroup:ResourceGroup", inputs: `{'tags':{'Scan':'a'}}`, skip: "select"},
	{name: "before a type gained tags", typ: "aws:s3/accessPoint:AccessPoint", provider: `{'version':'6.83.4'}`, skip: "later provider releases"},
	{name: "after a type gained tags", typ: "aws:s3/accessPoint:AccessPoint", provider: `{'version':'7.99.0'}`, want: `{'tags':{'Owner':'pay'}}`},
	{name: "with no version", typ: "aws:s3/accessPoint:AccessPoint", skip: "not known to"},
	{name: "its own tags prove it", typ: "aws:s3/accessPoint:AccessPoint", inputs: `{'tags':{}}`, want: `{'tags':{'Owner':'pay'}}`},
	{name: "replacement is opt-in", typ: "aws-native:ec2:KeyPair", skip: "allowReplacement"},
	{name: "so is the classic kind", typ: "aws:ivs/playbackKeyPair:PlaybackKeyPair", skip: "allowReplacement"},
	{name: "replacement", typ: "aws-native:ec2:KeyPair", opts: opts{autotag.AllowReplacement()}, want: `{'tags':[{'key':'Owner','value':'pay'}]}`, effect: autotag.Replacement},
	{name: "Macie was replaced", typ: "aws:macie2/member:Member", provider: `{'version':'6.50.0'}`, skip: "allowReplacement"},
	{name: "Macie is no longer", typ: "aws:macie2/member:Member", provider: `{'version':'7.2.0'}`, want: `{'tags':{'Owner':'pay'}}`},
	{name: "excluded", typ: vpc, opts: opts{autotag.Include("aws:*"), autotag.Exclude("aws:ec2/*")}, skip: "excluded"},
	{name: "not included", typ: vpc, opts: opts{autotag.Include("aws:s3/*")}, skip: "not included"},
	{
		name: "ignoreTags", typ: vpc, tags: `{'Owner':'pay','ci/run':'1','Kept':'k'}`,
		provider: `{'ignoreTags':'{\'keys\':[\'Owner\'],\'keyPrefixes\':[\'ci/\']}'}`, want: `{'tags':{'Kept':'k'}}`, skip: "ignoreTags",
	},

	{name: "volumeTags", typ: instance, inputs: `{'volumeTags':{},'rootBlockDevice':{}}`, want: `{'tags':{'Owner':'pay'},'volumeTags':{'Owner':'pay'},'rootBlockDevice':{}}`},
	{
		name: "block devices", typ: instance, inputs: `{'rootBlockDevice':{'kmsKeyId':UNKNOWN},'ebsBlockDevices':[{'tags':{'A':'a'}}]}`, skip: "only when it creates",
		want: `{'tags':{'Owner':'pay'},'rootBlockDevice':{'kmsKeyId':UNKNOWN,'tags':{'Owner':'pay'}},'ebsBlockDevices':[{'tags':{'A':'a'}}]}`,
	},
	{name: "volumeTags is never introduced", typ: instance, want: `{'tags':{'Owner':'pay'}}`, skip: "volumes stay untagged"},
	{name: "a role folds case", typ: role, inputs: `{'tags':{'OWNER':'own'}}`, skip: "its own value"},
	{name: "with defaults too", typ: role, provider: `{'defaultTags':{'tags':{'owner':'d'}}}`, want: `{'tags':{'owner':'pay'}}`},
	{name: "a policy does not", typ: "aws:iam/policy:Policy", inputs: `{'tags':{'OWNER':'own'}}`, want: `{'tags':{'OWNER':'own','Owner':'pay'}}`},
	{
		name: "an object stops at ten", typ: object, provider: `{'defaultTags':{'tags':{` + numbered(9) + `}}}`,
		tags: `{'A':'a','B':'b','K1':'k'}`, want: `{'tags':{'A':'a','K1':'k'}}`, skip: "ten tags",
	},
	{
		name: "an object that drops the defaults", typ: object, provider: `{'defaultTags':{'tags':{` + numbered(10) + `}}}`,
		inputs: `{'overrideProvider':{'defaultTags':{'tags':{}}}}`, want: `{'overrideProvider':{'defaultTags':{'tags':{}}},'tags':{'Owner':'pay'}}`,
	},
	{name: "a directory bucket", typ: object, inputs: `{'bucket':'a--use1-az4--x-s3'}`, skip: "directory bucket"},
	{name: "tasks are opt-in", typ: "aws:ecs/service:Service", want: `{'tags':{'Owner':'pay'}}`, skip: "tasks stay untagged"},
	{name: "tasks", typ: "aws:ecs/service:Service", opts: opts{autotag.PropagateToECSTasks()}, want: `{'tags':{'Owner':'pay'},'propagateTags':'SERVICE'}`},
	{name: "tasks as the program chose", typ: "aws:ecs/service:Service", inputs: `{'propagateTags':'NONE','tags':{'Owner':'pay'}}`, opts: opts{autotag.PropagateToECSTasks()}},

	{
		name: "launches are opt-in", typ: template, inputs: `{'tagSpecifications':[{'resourceType':'instance'}]}`, skip: "roll nodes",
		want: `{'tags':{'Owner':'pay'},'tagSpecifications':[{'resourceType':'instance'}]}`,
	},
	{
		name: "launches", typ: template, opts: opts{autotag.TagSpecifications()}, effect: autotag.NewTemplateVersion,
		inputs: `{'tags':{'Owner':'pay'},'tagSpecifications':[{'resourceType':'volume','tags':{'A':'a'}}]}`,
		want: `{'tags':{'Owner':'pay'},'tagSpecifications':[{'resourceType':'volume','tags':{'A':'a','Owner':'pay'}},` +
			`{'resourceType':'instance','tags':{'Owner':'pay'}},{'resourceType':'network-interface','tags':{'Owner':'pay'}}]}`,
	},
	{
		name: "only what a launch creates", typ: template, opts: opts{autotag.TagSpecifications("volume", "network-interface")}, skip: "existing network interface",
		inputs: `{'tags':{'Owner':'pay'},'networkInterfaces':[{'networkInterfaceId':UNKNOWN}],'blockDeviceMappings':[{'virtualName':'ephemeral0'}]}`,
	},
	{
		name: "native launches", typ: "aws-native:ec2:LaunchTemplate", inputs: `{'launchTemplateData':{'imageId':'a'}}`, opts: opts{autotag.TagSpecifications("instance")},
		want: `{'launchTemplateData':{'imageId':'a','tagSpecifications':[{'resourceType':'instance','tags':[{'key':'Owner','value':'pay'}]}]}}`,
	},

	{name: "a refused character", typ: role, tags: `{'Dept':'R&D','Ok':'a'}`, want: `{'tags':{'Ok':'a'}}`, err: `aws:iam/role:Role "it": tags: the value "R&D" of "Dept" holds "&", which IAM does not allow`},
	{name: "a refused secret", typ: role, tags: `{'Dept':SECRET('R&D')}`, err: `the value [secret] of "Dept" holds a character`},
	{name: "a reserved key", typ: vpc, tags: `{'aws:a':'a'}`, err: "reserved"},
	{name: "one too many", typ: vpc, inputs: `{'tags':{` + numbered(50) + `}}`, err: `key "Owner" would be tag number 51`},
	{name: "a metadata key", typ: instance, inputs: `{'metadataOptions':{'instanceMetadataTags':'enabled'}}`, tags: `{'a/b':'c'}`, err: "instanceMetadataTags"},
}

func TestMerge(t *testing.T) {
	for _, c := range slices.Concat(merges, cleanups) {
		t.Run(c.name, func(t *testing.T) {
			tagger, err := autotag.New(c.opts...)
			if err != nil {
				t.Fatal(err)
			}
			if c.tags == "" {
				c.tags = `{'Owner':'pay'}`
			}
			if c.want == "" {
				c.want = c.inputs
			}
			result, err := tagger.Merge(autotag.Resource{Type: c.typ, Name: "it", Inputs: props(t, c.inputs), Provider: props(t, c.provider)}, props(t, c.tags))
			if (err != nil) != (c.err != "") || err != nil && !strings.Contains(err.Error(), c.err) {
				t.Errorf("error %v, want %q", err, c.err)
			}
			if got, want := show(result.Inputs), show(props(t, c.want)); got != want {
				t.Errorf("got  %s\nwant %s", got, want)
			}
			if (len(result.Changes) > 0) != (c.want != c.inputs) || c.effect != "" && result.Changes[0].Effect != c.effect {
				t.Errorf("changes %+v", result.Changes)
			}
			if c.skip != "" && !slices.ContainsFunc(result.Skips, func(s autotag.Skip) bool { return strings.Contains(s.Reason, c.skip) }) {
				t.Errorf("skips %+v, want one for %q", result.Skips, c.skip)
			}
		})
	}
}

func ExampleTagger_Merge() {
	tagger, err := autotag.New(autotag.Exclude("aws:iam/*"))
	if err != nil {
		panic(err)
	}
	result, err := tagger.Merge(autotag.Resource{Type: "aws:autoscaling/group:Group"}, property.Map{}.Set("Owner", property.New("payments")))
	if err != nil {
		panic(err)
	}
	entry := result.Inputs.Get("tags").AsArray().Get(0).AsMap()
	fmt.Println(entry.Get("key").AsString(), entry.Get("value").AsString(), entry.Get("propagateAtLaunch").AsBool())
	// Output: Owner payments true
}
