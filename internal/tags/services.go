package tags

import (
	"cmp"
	"strings"

	"github.com/plumbline-iac/plumbline/internal/aws/catalogue"
)

// strict is the set of characters that most services take.
var strict = catalogue.Characters{Beyond: "letters", Punctuation: " +-./:=@_"}

// service is what is known of some types beyond their API model.
type service struct {
	// prefixes are the starts of type tokens, less the provider's name.
	prefixes string
	// source is the report of a refusal, as owner/repository#number on GitHub, or else what states the rule.
	source string
	name   string

	// characters is how sure it is that the set is enforced: the model's, or where that has none the strict one.
	characters Confidence
	// maxTags replaces the model's, which may be a limit on one call.
	maxTags int
	count   Confidence

	emptyValue    Confidence
	reservedValue Confidence // a value may not start with aws:
	// reservedKeys are patterns of keys that the service keeps for itself.
	reservedKeys string
	reserved     Confidence
	foldCase     bool
}

const karpenterKeys = "kubernetes.io/cluster* karpenter.sh/nodepool karpenter.sh/nodeclaim karpenter.k8s.aws/ec2nodeclass"

// services correct and confirm the models. Every row that matches a type applies, in order.
var services = []service{
	{prefixes: "iam/ iam:", source: "bridgecrewio/yor#141", characters: Certain, reservedValue: Likely},
	{prefixes: "iam/role: iam/user: iam/serviceLinkedRole: iam:Role iam:User iam:ServiceLinkedRole", source: "IAM's user guide", foldCase: true},
	{prefixes: "s3/ s3:", source: "pulumi/pulumi-aws#6597", characters: Certain},
	{prefixes: "s3/bucketObject: s3/bucketObjectv2: s3/objectCopy:", source: "hashicorp/terraform-provider-aws#21273", maxTags: 10, count: Certain},
	{prefixes: "ecs/ ecs:", source: "PrefectHQ/prefect#13174", characters: Certain, reservedValue: Likely},
	{prefixes: "rds/ rds:", source: "cloud-custodian/cloud-custodian#4674", characters: Certain, reservedValue: Likely, reservedKeys: "rds:*", reserved: Likely},
	{prefixes: "redshift/ redshift:", source: "cloud-custodian/cloud-custodian#4674", characters: Certain},
	{prefixes: "lb/ alb/ elasticloadbalancingv2:", source: "aws/eks-charts#883", name: "Elastic Load Balancing", characters: Certain},
	{prefixes: "cloudfront/ cloudfront:", source: "commitdev/zero-aws-eks-stack#59", characters: Certain},
	{prefixes: "acm/ certificatemanager:", source: "terraform-aws-modules/terraform-aws-acm#93", characters: Certain},
	{prefixes: "lambda/ lambda:", source: "cloud-custodian/cloud-custodian#2520", characters: Certain},
	{prefixes: "kms/ kms:", source: "crossplane-contrib/provider-upjet-aws#922", characters: Certain},
	{prefixes: "batch/ batch:", source: "nf-core/hic#224", characters: Certain},
	{prefixes: "ecr/ ecr:", source: "aprin-labs/archimedes#1054", characters: Certain},
	{prefixes: "sns/ sns:", source: "aws/aws-sdk-go#2891", characters: Certain},
	{prefixes: "elasticache/ elasticache:", source: "hashicorp/terraform#12127", characters: Certain},
	{prefixes: "cloudformation/ cloudformation:", source: "pulumi/pulumi-eks#1204", emptyValue: Certain},

	{prefixes: "sqs/ sqs: dynamodb/ dynamodb: secretsmanager/ secretsmanager: eks/ eks:", source: "each service's guide", characters: Likely},
	{prefixes: "docdb/ docdb: neptune/ neptune:", source: "they are tagged through RDS's API", characters: Likely},
	{prefixes: "autoscaling/ autoscaling:", source: "Auto Scaling's user guide", reservedValue: Likely},
	{prefixes: "route53/zone: route53/healthCheck: route53:", source: "kubernetes/kops#11170", maxTags: 50, count: Likely},
	{
		prefixes: "elasticbeanstalk/environment: elasticbeanstalk:Environment", source: "hashicorp/terraform-provider-aws#3963",
		reservedKeys: "Name elasticbeanstalk:*", reserved: Likely,
	},
	// aws-native checks its inputs against these schemas.
	{prefixes: "glue:Registry glue:Schema", source: "CloudFormation's schemas", name: "CloudFormation", maxTags: 10, count: Certain},
	{prefixes: "sagemaker:Project", source: "CloudFormation's schemas", name: "CloudFormation", maxTags: 40, count: Certain},

	{prefixes: "karpenter.k8s.aws/v1:", source: "its CRD", name: "Karpenter", reservedKeys: karpenterKeys + " eks:eks-cluster-name", reserved: Certain},
	{prefixes: "karpenter.k8s.aws/v1beta1:", source: "its CRD", name: "Karpenter", reservedKeys: karpenterKeys, reserved: Certain},
	{
		prefixes: "eks.amazonaws.com/v1:", source: "EKS's user guide", name: "EKS Auto Mode", reserved: Likely,
		reservedKeys: "kubernetes.io/cluster/* eks.amazonaws.com/nodeclass karpenter.sh/provisioner-name karpenter.sh/nodepool karpenter.sh/nodeclaim karpenter.sh/managed-by",
	},
}

// noLength is past any real limit: some models give the largest integer.
const noLength = 100_000

// RulesFor returns the rules for a type's own tags.
func RulesFor(typ string) *Rules { return rulesByType(typ) }

var rulesByType = cached(func(typ string) *Rules { return derive(typ, services) })

func derive(typ string, rows []service) *Rules {
	rules := *Usual
	if model, found := catalogue.LimitsOf(typ); found {
		rules.follow(model)
	}
	_, name, _ := strings.Cut(typ, ":")
	for _, row := range rows {
		for prefix := range strings.FieldsSeq(row.prefixes) {
			if strings.HasPrefix(name, prefix) {
				rules.amend(row)
			}
		}
	}
	return &rules
}

// follow takes a model's limits, in both directions. Where they are not the usual ones, only the model vouches for them.
func (r *Rules) follow(model catalogue.Limits) {
	r.Service, r.keys, r.values = model.Service, model.Key, model.Value
	if model.MaxTags != 0 && model.MaxTags != r.MaxTags {
		r.MaxTags, r.count = model.MaxTags, Likely
	}
	if key, value := cmp.Or(model.MaxKey, r.MaxKey), cmp.Or(model.MaxValue, r.MaxText); key != r.MaxKey || value != r.MaxText {
		if r.lengths = Likely; key < noLength {
			r.MaxKey, r.MaxText = key, value
		}
	}
	if model.MinValue > 0 {
		r.emptyValue = Likely
	}
}

func (r *Rules) amend(row service) {
	r.Service, r.FoldCase = cmp.Or(row.name, r.Service), r.FoldCase || row.foldCase
	if row.characters != never {
		if r.characters = row.characters; r.keys.Any() && r.values.Any() {
			r.keys, r.values = strict, strict
		}
	}
	r.MaxTags, r.count = cmp.Or(row.maxTags, r.MaxTags), cmp.Or(row.count, r.count)
	r.emptyValue, r.reservedValue = cmp.Or(row.emptyValue, r.emptyValue), cmp.Or(row.reservedValue, r.reservedValue)
	r.reservedKeys, r.reserved = cmp.Or(row.reservedKeys, r.reservedKeys), cmp.Or(row.reserved, r.reserved)
}
