package tags

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/plumbline-iac/plumbline/internal/base/prop"
)

// Confidence is how well a rule is established.
type Confidence int

const (
	never Confidence = iota
	// Likely is for a rule that only documentation or an API model states, with no report of its enforcement.
	Likely
	// Certain is for a rule that AWS is known to enforce.
	Certain
)

// Rules are a service's limits on tags.
type Rules struct {
	// Service names the service in messages.
	Service                  string
	MaxTags, MaxKey, MaxText int
	// FoldCase is set where keys that differ only in case are one key.
	FoldCase bool

	strict         Confidence // only letters, digits, spaces and strictPunctuation
	alsoAllowed    string
	emptyValue     Confidence
	reservedValue  Confidence // a value may not start with aws:
	reservedPrefix string
}

const strictPunctuation = "_.:/=+-@"

// Usual are the limits that every service has.
var Usual = Rules{Service: "AWS", MaxTags: 50, MaxKey: 128, MaxText: 256}

// services maps the starts of type tokens, less the provider's name, to rules; the first match wins. A service that is
// not here gets the usual limits and any characters, as EC2 does.
var services = []struct {
	prefixes string
	rules    Rules
}{
	// Keys are one key whatever their case on roles and users, but not on IAM's other types.
	{
		"iam/role: iam/user: iam/serviceLinkedRole: iam:Role iam:User iam:ServiceLinkedRole",
		Rules{Service: "IAM", strict: Certain, reservedValue: Likely, FoldCase: true},
	},
	{"iam/ iam:", Rules{Service: "IAM", strict: Certain, reservedValue: Likely}},
	{"s3/bucketObject: s3/bucketObjectv2: s3/objectCopy:", Rules{Service: "S3", strict: Certain, MaxTags: 10}},
	{"glue:Registry glue:Schema", Rules{Service: "CloudFormation", MaxTags: 10}},
	{"sagemaker:Project", Rules{Service: "SageMaker", strict: Certain, MaxTags: 40}},
	{"autoscaling/ autoscaling:", Rules{Service: "Auto Scaling", reservedValue: Likely}},

	// The API models of these state the strict set.
	{"ecs/ ecs:", Rules{Service: "ECS", strict: Certain, reservedValue: Likely}},
	{"rds/ rds:", Rules{Service: "RDS", strict: Certain, reservedValue: Likely, reservedPrefix: "rds:"}},
	{"cloudwatch/log logs:", Rules{Service: "CloudWatch Logs", strict: Certain}},
	{"lb/ alb/ elb/ elasticloadbalancing", Rules{Service: "Elastic Load Balancing", strict: Certain}},
	{"cloudfront/ cloudfront:", Rules{Service: "CloudFront", strict: Certain}},
	{"ssm/ ssm:", Rules{Service: "Systems Manager", strict: Certain}},
	{"acm/ certificatemanager:", Rules{Service: "Certificate Manager", strict: Certain}},
	{"efs/ efs:", Rules{Service: "EFS", strict: Certain}},
	{"wafv2/ wafv2:", Rules{Service: "WAF", strict: Certain}},
	{"sagemaker/ sagemaker:", Rules{Service: "SageMaker", strict: Certain}},
	{"organizations/ organizations:", Rules{Service: "Organizations", strict: Certain}},
	{"fsx/ fsx:", Rules{Service: "FSx", strict: Certain}},
	{"codebuild/ codebuild:", Rules{Service: "CodeBuild", strict: Certain, MaxKey: 127, MaxText: 255}},
	{"kinesis/firehose kinesisfirehose:", Rules{Service: "Firehose", strict: Certain, alsoAllowed: "%"}},

	// The models of these state no set, but users report the refusals.
	{"s3/ s3:", Rules{Service: "S3", strict: Certain}},
	{"lambda/ lambda:", Rules{Service: "Lambda", strict: Certain}},
	{"kms/ kms:", Rules{Service: "KMS", strict: Certain}},
	{"batch/ batch:", Rules{Service: "Batch", strict: Certain}},
	{"cloudformation/ cloudformation:", Rules{Service: "CloudFormation", emptyValue: Certain}},

	// Nothing confirms that these enforce their rule.
	{"sqs/ sqs:", Rules{Service: "SQS", strict: Likely}},
	{"sns/ sns:", Rules{Service: "SNS", strict: Likely}},
	{"dynamodb/ dynamodb:", Rules{Service: "DynamoDB", strict: Likely}},
	{"secretsmanager/ secretsmanager:", Rules{Service: "Secrets Manager", strict: Likely}},
	{"eks/ eks:", Rules{Service: "EKS", strict: Likely}},
	{"ecr/ ecr:", Rules{Service: "ECR", strict: Likely}},
	{"elasticbeanstalk/ elasticbeanstalk:", Rules{Service: "Elastic Beanstalk", emptyValue: Likely}},
	{"cloudtrail/ cloudtrail:", Rules{Service: "CloudTrail", emptyValue: Likely}},
	{"scheduler/ scheduler:", Rules{Service: "EventBridge Scheduler", emptyValue: Likely}},
}

var rulesByType = cached(func(typ string) Rules {
	_, name, _ := strings.Cut(typ, ":")
	for _, service := range services {
		for prefix := range strings.FieldsSeq(service.prefixes) {
			if strings.HasPrefix(name, prefix) {
				return service.rules.withUsualLimits()
			}
		}
	}
	return Usual
})

// RulesFor returns the rules for a type's own tags.
func RulesFor(typ string) Rules { return rulesByType(typ) }

func (r Rules) withUsualLimits() Rules {
	if r.MaxTags == 0 {
		r.MaxTags = Usual.MaxTags
	}
	if r.MaxKey == 0 {
		r.MaxKey, r.MaxText = Usual.MaxKey, Usual.MaxText
	}
	return r
}

// Characters words the character set, or returns "" where any is allowed.
func (r Rules) Characters() string {
	if r.strict == never {
		return ""
	}
	return "letters, digits, spaces and " + strings.Join(strings.Split(strictPunctuation+r.alsoAllowed, ""), " ")
}

// Breach is a rule that a tag breaks.
type Breach struct {
	// Rule names the kind of fault in a baseline.
	Rule, Fault, Fix string
	Confidence       Confidence
}

// Check returns the rules that a tag breaks. An unknown value breaks none.
func (r Rules) Check(tag Tag) []Breach {
	var breaches []Breach
	add := func(confidence Confidence, fix, format string, args ...any) {
		if confidence != never {
			breaches = append(breaches, Breach{Fault: fmt.Sprintf(format, args...), Fix: fix, Confidence: confidence})
		}
	}
	switch length := utf8.RuneCountInString(tag.Key); {
	case length == 0:
		add(Certain, "give it one", "a tag has an empty key")
	case length > r.MaxKey:
		add(Certain, "shorten it", "key %s has %d characters, and %s allows %d", tag.QuotedKey(), length, r.Service, r.MaxKey)
	}
	for _, prefix := range [...]string{"aws:", r.reservedPrefix} {
		if prefix != "" && len(tag.Key) >= len(prefix) && strings.EqualFold(tag.Key[:len(prefix)], prefix) {
			confidence := Likely
			if strings.HasPrefix(tag.Key, prefix) {
				confidence = Certain
			}
			add(confidence, "remove or rename it", "key %s starts with %q, which is reserved", tag.QuotedKey(), prefix)
		}
	}
	if refused := r.refusedCharacter(tag.Key, tag.SecretKey); refused != "" {
		add(r.strict, "use only "+r.Characters(), "key %s holds %s, which %s does not allow", tag.QuotedKey(), refused, r.Service)
	}

	value, known := tag.Value.Text()
	if !known {
		return breaches
	}
	switch length := utf8.RuneCountInString(value); {
	case length == 0:
		add(r.emptyValue, "give it a value, or leave the tag out", "the value of %s is empty, which %s does not allow", tag.QuotedKey(), r.Service)
	case length > r.MaxText:
		add(Certain, "shorten it", "the value of %s has %d characters, and %s allows %d", tag.QuotedKey(), length, r.Service, r.MaxText)
	}
	if strings.HasPrefix(value, "aws:") {
		add(r.reservedValue, "start it otherwise", `the value of %s starts with "aws:", which %s reserves`, tag.QuotedKey(), r.Service)
	}
	if refused := r.refusedCharacter(value, tag.Value.Secret()); refused != "" {
		add(r.strict, "use only "+r.Characters(), "the value %s of %s holds %s, which %s does not allow",
			tag.Value.Quoted(), tag.QuotedKey(), refused, r.Service)
	}
	return breaches
}

func (r Rules) refusedCharacter(text string, secret bool) string {
	if r.strict == never {
		return ""
	}
	return firstRefused(text, secret, func(c rune) bool {
		return unicode.In(c, unicode.L, unicode.N, unicode.Z) || strings.ContainsRune(strictPunctuation, c) || strings.ContainsRune(r.alsoAllowed, c)
	})
}

func firstRefused(text string, secret bool, allowed func(rune) bool) string {
	for _, c := range text {
		switch {
		case allowed(c):
		case secret:
			return "a character"
		default:
			return prop.Quote(string(c), false)
		}
	}
	return ""
}

// CheckMetadataKey applies the rule for keys of an instance whose tags are served through instance metadata.
func CheckMetadataKey(tag Tag) (Breach, bool) {
	refused := firstRefused(tag.Key, tag.SecretKey, func(c rune) bool {
		return c < utf8.RuneSelf && (unicode.IsLetter(c) || unicode.IsDigit(c)) || strings.ContainsRune("-_+=,.@:", c)
	})
	fault := fmt.Sprintf("key %s holds %s", tag.QuotedKey(), refused)
	if tag.Key == "." || tag.Key == ".." || tag.Key == "_index" {
		fault = fmt.Sprintf("key %s is reserved", tag.QuotedKey())
	} else if refused == "" {
		return Breach{}, false
	}
	return Breach{
		Fault:      fault + ", which EC2 does not allow on an instance while instanceMetadataTags is enabled",
		Fix:        "use only ASCII letters, digits and - _ + = , . @ : in it, keep it off the instances, or disable instanceMetadataTags",
		Confidence: Certain,
	}, true
}
