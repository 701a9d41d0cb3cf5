package tags

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/property"

	"github.com/plumbline-iac/plumbline/internal/base/prop"
)

const (
	certainCharacters = "certain value-characters"
	likelyCharacters  = "likely value-characters"
	karpenterV1       = "kubernetes:karpenter.k8s.aws/v1:EC2NodeClass"
)

// limitExamples give the verdict on a tag, or with no tag the type's count and case.
var limitExamples = []struct{ types, tag, want string }{
	{"aws:ec2/vpc:Vpc aws:vpc/endpoint:Endpoint aws:autoscaling/group:Group aws:cloudwatch/metricAlarm:MetricAlarm", "a(b)=R&D €", ""},
	{"aws:ec2/vpc:Vpc aws:iam/policy:Policy aws:s3/bucket:Bucket", "", "certain 50"},
	{"aws:ec2/vpc:Vpc aws:acmpca/certificateAuthority:CertificateAuthority", "k=" + strings.Repeat("v", 257), "certain value-length"},

	// From the models alone, in both directions.
	{"aws:acmpca/certificateAuthority:CertificateAuthority aws:cloudwatch/logGroup:LogGroup aws-native:logs:LogGroup", "Team=R&D", likelyCharacters},
	{"aws:kinesis/firehoseDeliveryStream:FirehoseDeliveryStream", "Share=5%", ""},
	{"aws:guardduty/detector:Detector", "Cost Center=R&D", "likely key-characters"},
	{"aws:guardduty/detector:Detector", "a,1=b", ""},
	{"aws:datasync/task:Task", strings.Repeat("k", 256) + "=v", ""},
	{"aws:datasync/task:Task aws:redshift/cluster:Cluster", strings.Repeat("k", 257) + "=v", "likely key-length"},
	{"aws:codebuild/project:Project", strings.Repeat("k", 128) + "=v", "likely key-length"},
	{"aws:cloudtrail/trail:Trail aws-native:scheduler:ScheduleGroup", "k=", "likely empty-value"},
	{"aws:ssoadmin/permissionSet:PermissionSet", "", "likely 75"},

	{
		"aws:iam/policy:Policy aws-native:iam:ManagedPolicy aws:s3/bucket:Bucket aws-native:s3:Bucket aws:ecs/cluster:Cluster aws-native:ecs:Cluster " +
			"aws:rds/instance:Instance aws-native:rds:DbInstance aws:redshift/cluster:Cluster aws-native:redshift:Cluster aws:lb/listener:Listener " +
			"aws:alb/listener:Listener aws-native:elasticloadbalancingv2:Listener aws:cloudfront/distribution:Distribution aws-native:cloudfront:Distribution " +
			"aws:acm/certificate:Certificate aws-native:certificatemanager:Certificate aws:lambda/function:Function aws-native:lambda:Function aws:kms/key:Key " +
			"aws-native:kms:Key aws:batch/jobQueue:JobQueue aws-native:batch:JobQueue aws:ecr/repository:Repository aws-native:ecr:Repository " +
			"aws:sns/topic:Topic aws-native:sns:Topic aws:elasticache/cluster:Cluster aws-native:elasticache:User",
		"Équipe 1=R&D", certainCharacters,
	},
	{
		"aws:sqs/queue:Queue aws-native:sqs:Queue aws:dynamodb/table:Table aws-native:dynamodb:Table aws:secretsmanager/secret:Secret " +
			"aws-native:secretsmanager:Secret aws:eks/cluster:Cluster aws-native:eks:Cluster aws:docdb/cluster:Cluster aws-native:docdb:GlobalCluster " +
			"aws:neptune/cluster:Cluster aws-native:neptune:DbCluster",
		"Team=a,b", likelyCharacters,
	},
	{
		"aws:iam/role:Role aws:iam/user:User aws:iam/serviceLinkedRole:ServiceLinkedRole aws-native:iam:Role aws-native:iam:User aws-native:iam:ServiceLinkedRole",
		"", "certain 50 in any case",
	},
	{"aws:s3/bucketObject:BucketObject aws:s3/bucketObjectv2:BucketObjectv2 aws:s3/objectCopy:ObjectCopy aws-native:glue:Registry aws-native:glue:Schema", "", "certain 10"},
	{"aws-native:sagemaker:Project", "", "certain 40"},
	{"aws:route53/zone:Zone aws:route53/healthCheck:HealthCheck aws-native:route53:HostedZone", "", "likely 50"},
	{"aws:cloudformation/stack:Stack aws-native:cloudformation:Stack", "k=", "certain empty-value"},
	{"aws:autoscaling/group:Group aws-native:autoscaling:AutoScalingGroup aws:iam/role:Role aws:ecs/cluster:Cluster aws:rds/cluster:Cluster", "k=aws:x", "likely reserved-value"},
	{"aws:rds/cluster:Cluster", "rds:x=v", "likely reserved-key"},
	{"aws:elasticbeanstalk/environment:Environment aws-native:elasticbeanstalk:Environment", "Name=web", "likely reserved-key"},
	{"aws:elasticbeanstalk/application:Application", "Name=web", ""},
	{karpenterV1 + " kubernetes:karpenter.k8s.aws/v1beta1:EC2NodeClass", "kubernetes.io/cluster/shop=owned", "certain reserved-key"},
	{karpenterV1, "eks:eks-cluster-name=shop", "certain reserved-key"},
	{karpenterV1, "karpenter.sh/discovery=shop", ""},
	{"kubernetes:eks.amazonaws.com/v1:NodeClass", "karpenter.sh/managed-by=shop", "likely reserved-key"},
}

// wrongVerdicts runs the examples on a table.
func wrongVerdicts(rows []service) (wrong []string) {
	words := map[Confidence]string{Likely: "likely", Certain: "certain"}
	for _, example := range limitExamples {
		for typ := range strings.FieldsSeq(example.types) {
			rules, got := derive(typ, rows), ""
			if key, value, isTag := strings.Cut(example.tag, "="); isTag {
				for _, breach := range rules.Check(Tag{Key: key, Value: prop.At("", property.New(value))}) {
					got += words[breach.Confidence] + " " + breach.Rule
				}
			} else if got = fmt.Sprint(words[rules.Count()], " ", rules.MaxTags); rules.FoldCase {
				got += " in any case"
			}
			if got != example.want {
				wrong = append(wrong, fmt.Sprintf("%s, %.30s: got %q, want %q", typ, example.tag, got, example.want))
			}
		}
	}
	return wrong
}

func TestServicesLimits(t *testing.T) {
	for _, wrong := range wrongVerdicts(services) {
		t.Error(wrong)
	}
}

func TestEveryPrefixOfAServiceHasAnExample(t *testing.T) {
	all := strings.Join(Types(), " ")
	for i, row := range services {
		if row.source == "" {
			t.Errorf("%s has no source", row.prefixes)
		}
		for prefix := range strings.FieldsSeq(row.prefixes) {
			if !strings.Contains(all, ":"+prefix) {
				t.Errorf("no type starts with %s", prefix)
			}
			without := slices.Clone(services)
			without[i].prefixes = strings.Replace(" "+row.prefixes+" ", " "+prefix+" ", " ", 1)
			if len(wrongVerdicts(without)) == 0 {
				t.Errorf("no example fails without %s", prefix)
			}
		}
	}
}

func TestOwnedKeys(t *testing.T) {
	examples := map[string]string{
		"AWS":        "aws:cloudformation:stack-name rds:x elasticbeanstalk:environment-id AmazonECSManaged AmazonECSCreated AWSBatchServiceTag",
		"Karpenter":  "karpenter.sh/discovery karpenter.k8s.aws/ec2nodeclass",
		"EKS":        "eks:cluster-name eks.amazonaws.com/nodeclass ingress.eks.amazonaws.com/stack elbv2.k8s.aws/cluster ebs.csi.aws.com/cluster node.k8s.amazonaws.com/instance_id",
		"Kubernetes": "kubernetes.io/role/elb k8s.io/cluster-autoscaler/enabled KubernetesCluster",
		"":           "Name Owner aws eks Cluster app.kubernetes.io/name",
	}
	for owner, keys := range examples {
		for key := range strings.FieldsSeq(keys) {
			if got := Owner(key); got != owner {
				t.Errorf("%s belongs to %q, want %q", key, got, owner)
			}
		}
	}
	for _, row := range owned {
		for pattern := range strings.FieldsSeq(row.patterns) {
			if !slices.ContainsFunc(strings.Fields(examples[row.owner]), func(key string) bool { return matchesAny(pattern, key) }) {
				t.Errorf("%s has no example", pattern)
			}
		}
	}
}
