package tags

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/plumbline-iac/plumbline/internal/aws/catalogue"
)

const (
	volumes  = `{"volumeTags":{},"rootBlockDevice":{},"ebsBlockDevices":[{}],"metadataOptions":{"instanceMetadataTags":"enabled"}}`
	launches = `{"tagSpecifications":[{"resourceType":"instance"}],"metadataOptions":{"instanceMetadataTags":"enabled"}}`
)

// specialExamples give, for types, inputs and a provider's version, where the tags are and what is known of each place.
var specialExamples = []struct{ types, inputs, version, want string }{
	{types: "aws:ec2/vpc:Vpc", want: "tags own"},
	{types: "aws:inspector/resourceGroup:ResourceGroup aws:devopsguru/resourceCollection:ResourceCollection", want: "filter"},
	{
		types: "aws:ivs/playbackKeyPair:PlaybackKeyPair aws:emrcontainers/jobTemplate:JobTemplate aws:fis/experimentTemplate:ExperimentTemplate " +
			"aws:guardduty/publishingDestination:PublishingDestination aws:detective/graph:Graph aws:amp/scraper:Scraper aws:lex/v2modelsBot:V2modelsBot",
		want: "tags own fixed",
	},
	{
		types: "aws:macie/customDataIdentifier:CustomDataIdentifier aws:macie/findingsFilter:FindingsFilter " +
			"aws:macie2/classificationJob:ClassificationJob aws:macie2/member:Member",
		version: "6.66.3", want: "tags own fixed",
	},
	{types: "aws:macie2/member:Member", version: "6.73.0", want: "tags own"},
	{
		types:  "aws:s3/bucketObject:BucketObject aws:s3/bucketObjectv2:BucketObjectv2 aws:s3/objectCopy:ObjectCopy",
		inputs: `{"bucket":"logs--use1-az4--x-s3"}`, want: "tags own; in a directory bucket; noted",
	},
	{types: "aws:ecs/service:Service aws-native:ecs:Service", want: "tags own; has tasks; noted"},
	{types: "aws:autoscaling/group:Group aws:eks/nodeGroup:NodeGroup aws-native:eks:Nodegroup aws:ec2/fleet:Fleet", want: "tags own; noted"},
	{
		types:  "aws:ec2/tag:Tag aws:ecs/tag:Tag aws:dynamodb/tag:Tag aws:organizations/tag:Tag aws:secretsmanager/tag:Tag aws:transfer/tag:Tag",
		inputs: `{"key":"K"}`, want: "is tag K",
	},
	{types: "aws:autoscaling/tag:Tag", inputs: `{"tag":{"key":"K"}}`, want: "is tag K"},
	{
		types: "aws:ec2/instance:Instance", inputs: volumes,
		want: "tags own metadata; volumeTags volumes ec2:volume; rootBlockDevice.tags volume ec2:volume; ebsBlockDevices[0].tags volume ec2:volume fixed",
	},
	{
		types: "aws:ec2/spotInstanceRequest:SpotInstanceRequest", inputs: volumes,
		want: "tags own; volumeTags volumes ec2:volume fixed; rootBlockDevice.tags volume ec2:volume fixed; ebsBlockDevices[0].tags volume ec2:volume fixed; noted",
	},
	{types: "aws-native:ec2:Instance", inputs: volumes, want: "tags own metadata"},
	{types: "aws:ec2/launchTemplate:LaunchTemplate", inputs: launches, want: "tags own; tagSpecifications[0].tags launch ec2:instance metadata"},
	{
		types: "aws-native:ec2:LaunchTemplate", inputs: `{"launchTemplateData":` + launches + `,"tagSpecifications":[{"resourceType":"launch-template"}]}`,
		want: "launchTemplateData.tagSpecifications[0].tags launch ec2:instance metadata; tagSpecifications[0].tags child ec2:launch-template",
	},
	{
		types:  "kubernetes:karpenter.k8s.aws/v1:EC2NodeClass kubernetes:karpenter.k8s.aws/v1beta1:EC2NodeClass kubernetes:eks.amazonaws.com/v1:NodeClass",
		inputs: `{"spec":{}}`, want: "spec.tags nodes ec2:instance",
	},
	{
		types: "kubernetes:karpenter.k8s.aws/v1:EC2NodeClassPatch kubernetes:karpenter.k8s.aws/v1beta1:EC2NodeClassPatch " +
			"kubernetes:eks.amazonaws.com/v1:NodeClassPatch",
		inputs: `{"spec":{}}`, want: "spec.tags child ec2:instance",
	},
	{types: "aws:ec2/spotFleetRequest:SpotFleetRequest", inputs: `{"launchSpecifications":[{}]}`, want: "tags own; launchSpecifications[0].tags child ec2:instance"},
	{types: "aws:batch/computeEnvironment:ComputeEnvironment", inputs: `{"computeResources":{}}`, want: "tags own; computeResources.tags child ec2:instance"},
	{types: "aws-native:batch:ComputeEnvironment", inputs: `{"computeResources":{}}`, want: "tags own fixed; computeResources.tags child ec2:instance"},
	{types: "aws:cloudwatch/eventTarget:EventTarget", inputs: `{"ecsTarget":{}}`, want: "ecsTarget.tags child ecs:task"},
	{types: "aws:scheduler/schedule:Schedule", inputs: `{"target":{"ecsParameters":{}}}`, want: "target.ecsParameters.tags child ecs:task"},
	{types: "aws:backup/plan:Plan", inputs: `{"rules":[{}]}`, want: "tags own; rules[0].recoveryPointTags child"},
	{
		types: "aws-native:backup:BackupPlan", inputs: `{"backupPlan":{"backupPlanRule":[{}]}}`,
		want: "backupPlanTags own; backupPlan.backupPlanRule[0].recoveryPointTags child",
	},
	{types: "aws:imagebuilder/infrastructureConfiguration:InfrastructureConfiguration", want: "tags own; resourceTags child ec2:instance"},
	{
		types: "aws-native:ec2:SpotFleet", inputs: `{"spotFleetRequestConfigData":{"launchSpecifications":[` + launches + `],"tagSpecifications":[{}]}}`,
		want: "tags own; spotFleetRequestConfigData.launchSpecifications[0].tagSpecifications[0].tags child ec2:instance; " +
			"spotFleetRequestConfigData.tagSpecifications[0].tags child",
	},
	{
		types:  "aws-native:ec2:Ec2Fleet aws-native:ec2:CapacityReservation aws-native:ec2:CapacityReservationFleet",
		inputs: `{"tagSpecifications":[{}]}`, want: "tagSpecifications[0].tags child",
	},
}

func observe(subject Subject) string {
	roles := map[Role]string{Own: "own", AllVolumes: "volumes", OneVolume: "volume", Launch: "launch", Nodes: "nodes", Child: "child"}
	when := func(holds bool, word string) string { return map[bool]string{true: word}[holds] }
	var seen []string
	for _, place := range subject.Places() {
		words := []string{place.Node.Path(), roles[place.Role], place.Lands, when(place.Fixed != "", "fixed"), when(place.InMetadata, "metadata")}
		seen = append(seen, strings.Join(strings.Fields(strings.Join(words, " ")), " "))
	}
	tag, isTag := subject.Single()
	seen = append(seen, when(isTag, "is tag "+tag.Key), when(subject.Special.Filter != "", "filter"),
		when(subject.InDirectoryBucket(), "in a directory bucket"), when(subject.Special.Tasks, "has tasks"), when(subject.Special.Note != "", "noted"))
	return strings.Join(slices.DeleteFunc(seen, func(text string) bool { return text == "" }), "; ")
}

func TestEverySpecialCaseHasAnExample(t *testing.T) {
	untried := maps.Clone(specials)
	for _, example := range specialExamples {
		var inputs any = map[string]any{}
		if example.inputs != "" {
			if err := json.Unmarshal([]byte(example.inputs), &inputs); err != nil {
				t.Fatal(err)
			}
		}
		for typ := range strings.FieldsSeq(example.types) {
			delete(untried, typ)
			if _, known := catalogue.Lookup(typ, ""); !known && NodeClassKind(typ) == "" {
				t.Errorf("no type %s", typ)
			}
			if got := observe(New(typ, fromJSON(inputs).AsMap(), Provider{Version: example.version})); got != example.want {
				t.Errorf("%s:\n got %s\nwant %s", typ, got, example.want)
			}
		}
	}
	for typ := range untried {
		t.Errorf("%s has no example", typ)
	}
}
