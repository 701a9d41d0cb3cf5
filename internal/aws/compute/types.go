package compute

var (
	text           = []Property{{"userData", Text}}
	base64         = []Property{{"userData", Base64}}
	probablyBase64 = []Property{{"userData", ProbablyBase64}}
	verbatim       = []Property{{"userData", Verbatim}}
	textOrBase64   = []Property{{"userData", Text}, {"userDataBase64", Base64}}

	oneTemplate    = []string{"launchTemplate"}
	groupTemplates = []string{
		"launchTemplate",
		"mixedInstancesPolicy.launchTemplate.launchTemplateSpecification",
		"mixedInstancesPolicy.launchTemplate.overrides[].launchTemplateSpecification",
	}
	fleetTemplates = []string{"launchTemplateConfigs[].launchTemplateSpecification"}

	instance  = Type{Role: Instance, UserData: textOrBase64, Image: "ami", Templates: oneTemplate}
	nodeGroup = Type{Role: NodeGroup, Templates: oneTemplate, Size: "scalingConfig.desiredSize"}
	nodeClass = Type{Role: NodeClass, Data: "spec", UserData: verbatim}
)

var types = map[string]Type{
	"aws:ec2/launchTemplate:LaunchTemplate":           {Role: LaunchTemplate, UserData: base64, Image: "imageId"},
	"aws-native:ec2:LaunchTemplate":                   {Role: LaunchTemplate, Data: "launchTemplateData", UserData: base64, Image: "imageId"},
	"aws:ec2/launchConfiguration:LaunchConfiguration": {Role: LaunchConfiguration, UserData: textOrBase64, Image: "imageId"},
	"aws-native:autoscaling:LaunchConfiguration":      {Role: LaunchConfiguration, UserData: probablyBase64, Image: "imageId"},

	"aws:ec2/instance:Instance":                       instance,
	"aws:ec2/spotInstanceRequest:SpotInstanceRequest": instance,
	"aws-native:ec2:Instance":                         {Role: Instance, UserData: base64, Image: "imageId", Templates: oneTemplate},

	"aws:autoscaling/group:Group":             {Role: AutoscalingGroup, Templates: groupTemplates, Size: "desiredCapacity"},
	"aws-native:autoscaling:AutoScalingGroup": {Role: AutoscalingGroup, Templates: groupTemplates, Size: "desiredCapacity"},
	"aws:autoscaling/tag:Tag":                 {Role: GroupTag},

	"aws:eks/nodeGroup:NodeGroup": nodeGroup,
	"aws-native:eks:Nodegroup":    nodeGroup,
	"aws:eks/cluster:Cluster":     {Role: Cluster},
	"aws-native:eks:Cluster":      {Role: Cluster},

	"aws:ec2/fleet:Fleet":                       {Role: Fleet, Templates: fleetTemplates},
	"aws-native:ec2:Ec2Fleet":                   {Role: Fleet, Templates: fleetTemplates},
	"aws:ec2/spotFleetRequest:SpotFleetRequest": {Role: Fleet, Data: "launchSpecifications[]", UserData: text, Image: "ami", Templates: fleetTemplates},
	"aws-native:ec2:SpotFleet": {
		Role: Fleet, Data: "spotFleetRequestConfigData.launchSpecifications[]", UserData: probablyBase64, Image: "imageId",
		Templates: []string{"spotFleetRequestConfigData.launchTemplateConfigs[].launchTemplateSpecification"},
	},

	"aws:batch/computeEnvironment:ComputeEnvironment": {Role: Batch, Templates: []string{"computeResources.launchTemplate"}},
	"aws-native:batch:ComputeEnvironment": {
		Role: Batch, Templates: []string{"computeResources.launchTemplate", "computeResources.launchTemplate.overrides[]"},
	},

	"aws:ecs/service:Service": {Size: "desiredCount"},
	"aws-native:ecs:Service":  {Size: "desiredCount"},

	"aws:imagebuilder/imageRecipe:ImageRecipe": {UserData: []Property{{"userDataBase64", Base64}}, Image: "parentImage"},
	"aws-native:imagebuilder:ImageRecipe":      {Data: "additionalInstanceConfiguration", UserData: []Property{{"userDataOverride", Base64}}},

	"kubernetes:karpenter.k8s.aws/v1:EC2NodeClass":      nodeClass,
	"kubernetes:karpenter.k8s.aws/v1beta1:EC2NodeClass": nodeClass,

	"aws:lightsail/instance:Instance": {Role: Lightsail, UserData: verbatim},
	"aws-native:lightsail:Instance":   {Role: Lightsail, UserData: verbatim},

	"cloudinit:index/config:Config": {Role: CloudInitConfig, Data: "parts[]", UserData: []Property{{"content", Verbatim}}},
}
