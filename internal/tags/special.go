package tags

import (
	"strings"

	"github.com/plumbline-iac/plumbline/internal/aws/catalogue"
)

// Role says what the tags at a place are for, which decides whether auto-tagging adds to them.
type Role int

const (
	// Own tags are the resource's.
	Own Role = iota
	// AllVolumes is an Instance's volumeTags, which conflicts with the tags of single volumes.
	AllVolumes
	// OneVolume is the tags of a block device.
	OneVolume
	// Launch is an entry of a launch template's tagSpecifications.
	Launch
	// Nodes is a node class's tags, which go on the instances and volumes of its nodes.
	Nodes
	// Child tags are for something else that the resource makes. They are checked, and never added to.
	Child
)

// Nested is a place other than the type's own tags property.
type Nested struct {
	// Path has `[]` after a list.
	Path string
	Form catalogue.Form
	Role Role
	// Like is a type whose rules these tags follow, if not the resource's own.
	Like string
	// Lands is what an Organizations tag policy calls the thing that they go on. A resourceType beside them overrides it.
	Lands string
	// Fixed says why the tags cannot be changed in place.
	Fixed string
	// Note says what the tags are for.
	Note string
}

// Special is what the catalogue cannot tell about a type.
type Special struct {
	// Filter says why the type's `tags` are not resource tags.
	Filter string
	// Fixed says why the type's tags cannot be changed in place.
	Fixed string
	// FixedBefore is the provider release from which they can.
	FixedBefore string
	// Note is a limit that users should know of.
	Note string
	// Object marks S3 objects, whose ten tags are a cap and not an error.
	Object bool
	// Tasks marks an ECS service.
	Tasks bool
	// Metadata is the path of the instanceMetadataTags setting.
	Metadata string
	// Single is where a resource that is itself one tag has its key and value; "." is the top level.
	Single string
	// NodeClass is the kind of a Kubernetes node class.
	NodeClass string
	Nested    []Nested
}

const (
	ec2Instance = "aws:ec2/instance:Instance"
	forceNew    = "some releases of the provider replace the resource when its tags change"
	spotRequest = "a change to a spot request's volumes replaces it or is never applied"
	ebsDevice   = "the provider applies these tags only when it creates the instance"
	launchNote  = "tags what the template launches; a change makes a new template version, which can roll nodes"
)

// The provider stopped replacing these in February 2025; the release is the first sampled one after that.
var macie = Special{Fixed: forceNew, FixedBefore: "6.73.0"}

var ecsService = Special{Tasks: true, Note: "tasks get the service's tags only with propagateTags; a service with an old, short ARN refuses tags"}

var s3Object = Special{Object: true, Note: "an object holds ten tags, provider defaults included, and none in a directory bucket"}

// The kinds of node class.
const (
	Karpenter = "karpenter"
	AutoMode  = "auto-mode"
)

// NodeClassKinds lists them.
var NodeClassKinds = []string{Karpenter, AutoMode}

func nodeClass(kind string, role Role) Special {
	return Special{NodeClass: kind, Nested: []Nested{
		{Path: "spec.tags", Form: catalogue.Map, Role: role, Lands: OnInstances, Note: "tags the nodes and their volumes; a change replaces every node of the class"},
	}}
}

// Types as Organizations tag policies name them.
const (
	OnInstances = "ec2:instance"
	OnVolumes   = "ec2:volume"
	onTasks     = "ecs:task"
)

// child takes the rules of the service that the tags land in.
func child(path, lands, note string) Nested {
	service, _, _ := strings.Cut(lands, ":")
	return Nested{Path: path, Form: catalogue.Map, Role: Child, Like: "aws:" + service + "/", Lands: lands, Note: note}
}

func nativeChild(path, note string) Nested {
	return Nested{Path: path, Form: catalogue.List, Role: Child, Note: note}
}

// specials holds every special case. Places are listed by path, never found by name: most nested `tags` are filters.
var specials = map[string]Special{
	"aws:inspector/resourceGroup:ResourceGroup":            {Filter: "its tags select the instances to scan"},
	"aws:devopsguru/resourceCollection:ResourceCollection": {Filter: "its tags select the resources to analyse"},

	"aws:ivs/playbackKeyPair:PlaybackKeyPair":                   {Fixed: forceNew},
	"aws:emrcontainers/jobTemplate:JobTemplate":                 {Fixed: forceNew},
	"aws:fis/experimentTemplate:ExperimentTemplate":             {Fixed: forceNew},
	"aws:guardduty/publishingDestination:PublishingDestination": {Fixed: forceNew},
	"aws:detective/graph:Graph":                                 {Fixed: forceNew},
	"aws:amp/scraper:Scraper":                                   {Fixed: forceNew},
	"aws:macie/customDataIdentifier:CustomDataIdentifier":       macie,
	"aws:macie/findingsFilter:FindingsFilter":                   macie,
	"aws:macie2/classificationJob:ClassificationJob":            macie,
	"aws:macie2/member:Member":                                  macie,
	"aws:lex/v2modelsBot:V2modelsBot":                           {Fixed: "a bot takes tags only when it is created"},

	"aws:s3/bucketObject:BucketObject":     s3Object,
	"aws:s3/bucketObjectv2:BucketObjectv2": s3Object,
	"aws:s3/objectCopy:ObjectCopy":         s3Object,

	"aws:ecs/service:Service": ecsService,
	"aws-native:ecs:Service":  ecsService,

	"aws:autoscaling/group:Group": {Note: "provider defaultTags miss a Group; its tags reach only instances launched later, never volumes"},
	"aws:eks/nodeGroup:NodeGroup": {Note: "its tags reach neither its autoscaling group nor its instances"},
	"aws-native:eks:Nodegroup":    {Note: "its tags reach neither its autoscaling group nor its instances"},

	"aws:ec2/tag:Tag":            {Single: "."},
	"aws:ecs/tag:Tag":            {Single: "."},
	"aws:dynamodb/tag:Tag":       {Single: "."},
	"aws:organizations/tag:Tag":  {Single: "."},
	"aws:secretsmanager/tag:Tag": {Single: "."},
	"aws:transfer/tag:Tag":       {Single: "."},
	"aws:autoscaling/tag:Tag":    {Single: "tag"},

	ec2Instance: {Metadata: "metadataOptions.instanceMetadataTags", Nested: []Nested{
		{Path: "volumeTags", Form: catalogue.Map, Role: AllVolumes, Note: "tags every volume; never introduced, since it fights the tags of attached volumes"},
		{Path: "rootBlockDevice.tags", Form: catalogue.Map, Role: OneVolume, Note: "tags the root volume, where volumeTags is not used"},
		{Path: "ebsBlockDevices[].tags", Form: catalogue.Map, Role: OneVolume, Fixed: ebsDevice, Note: "tags one volume, where volumeTags is not used"},
	}},
	"aws:ec2/spotInstanceRequest:SpotInstanceRequest": {Note: "its tags stay on the request, and miss the instance", Nested: []Nested{
		{Path: "volumeTags", Form: catalogue.Map, Role: AllVolumes, Fixed: spotRequest, Note: "tags every volume"},
		{Path: "rootBlockDevice.tags", Form: catalogue.Map, Role: OneVolume, Fixed: spotRequest, Note: "tags the root volume"},
		{Path: "ebsBlockDevices[].tags", Form: catalogue.Map, Role: OneVolume, Fixed: spotRequest, Note: "tags one volume"},
	}},
	"aws-native:ec2:Instance": {Metadata: "metadataOptions.instanceMetadataTags"},

	"aws:ec2/launchTemplate:LaunchTemplate": {Metadata: "metadataOptions.instanceMetadataTags", Nested: []Nested{
		{Path: "tagSpecifications[].tags", Form: catalogue.Map, Role: Launch, Note: launchNote},
	}},
	"aws-native:ec2:LaunchTemplate": {Metadata: "launchTemplateData.metadataOptions.instanceMetadataTags", Nested: []Nested{
		{Path: "launchTemplateData.tagSpecifications[].tags", Form: catalogue.List, Role: Launch, Note: launchNote},
		nativeChild("tagSpecifications[].tags", "tags the template itself; any update of it can make a new version"),
	}},

	// A patch holds only some of a class's fields, so it is never added to.
	"kubernetes:karpenter.k8s.aws/v1:EC2NodeClass":           nodeClass(Karpenter, Nodes),
	"kubernetes:karpenter.k8s.aws/v1beta1:EC2NodeClass":      nodeClass(Karpenter, Nodes),
	"kubernetes:karpenter.k8s.aws/v1:EC2NodeClassPatch":      nodeClass(Karpenter, Child),
	"kubernetes:karpenter.k8s.aws/v1beta1:EC2NodeClassPatch": nodeClass(Karpenter, Child),
	"kubernetes:eks.amazonaws.com/v1:NodeClass":              nodeClass(AutoMode, Nodes),
	"kubernetes:eks.amazonaws.com/v1:NodeClassPatch":         nodeClass(AutoMode, Child),

	"aws:ec2/fleet:Fleet": {Note: "its instances are tagged through its launch template"},
	"aws:ec2/spotFleetRequest:SpotFleetRequest": {Nested: []Nested{
		child("launchSpecifications[].tags", OnInstances, "tags the instances; a change replaces the fleet"),
	}},
	"aws:batch/computeEnvironment:ComputeEnvironment": {Nested: []Nested{
		child("computeResources.tags", OnInstances, "tags the instances; a change replaces them, and Fargate refuses it"),
	}},
	"aws:cloudwatch/eventTarget:EventTarget": {Nested: []Nested{child("ecsTarget.tags", onTasks, "tags the tasks that it starts")}},
	"aws:scheduler/schedule:Schedule":        {Nested: []Nested{child("target.ecsParameters.tags", onTasks, "tags the tasks that it starts")}},
	"aws:backup/plan:Plan":                   {Nested: []Nested{child("rules[].recoveryPointTags", "", "tags the recovery points")}},
	"aws:imagebuilder/infrastructureConfiguration:InfrastructureConfiguration": {Nested: []Nested{
		child("resourceTags", OnInstances, "tags the build instances"),
	}},

	"aws-native:batch:ComputeEnvironment": {Nested: []Nested{
		child("computeResources.tags", OnInstances, "tags the instances; a change replaces them, and Fargate refuses it"),
	}},
	"aws-native:backup:BackupPlan": {Nested: []Nested{child("backupPlan.backupPlanRule[].recoveryPointTags", "", "tags the recovery points")}},
	"aws-native:ec2:SpotFleet": {Nested: []Nested{
		nativeChild("spotFleetRequestConfigData.launchSpecifications[].tagSpecifications[].tags", "tags the instances; a change replaces the fleet"),
		nativeChild("spotFleetRequestConfigData.tagSpecifications[].tags", "tags the request; a change replaces it"),
	}},
	"aws-native:ec2:Ec2Fleet":                 {Nested: []Nested{nativeChild("tagSpecifications[].tags", "tags the fleet; a change replaces it")}},
	"aws-native:ec2:CapacityReservation":      {Nested: []Nested{nativeChild("tagSpecifications[].tags", "tags the reservation; a change replaces it")}},
	"aws-native:ec2:CapacityReservationFleet": {Nested: []Nested{nativeChild("tagSpecifications[].tags", "tags the fleet; a change replaces it")}},
}
