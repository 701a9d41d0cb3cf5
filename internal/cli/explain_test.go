package cli_test

import "testing"

func TestExplain(t *testing.T) {
	for topic, want := range map[string]string{
		"required-tags":               "# required-tags\n",
		groupType:                     "a list of {key, value, propagateAtLaunch}",
		"aws:iam:Role":                "differ only in case",
		"aws.ec2.LaunchTemplate":      "only with the tagSpecifications option",
		"aws_native.ec2.KeyPair":      "only with the allowReplacement option",
		"aws.s3.AccessPoint":          "older provider releases take no tags",
		"aws.inspector.ResourceGroup": "never touched",
		"aws.ec2.Route":               "takes no tags",
	} {
		run(plumbline(), "", "explain", topic).expect(t, 0, want)
	}
	for topic, want := range map[string]string{
		"required-tag":          `did you mean "required-tags"?`,
		"aws.autoscaling.Gruop": `did you mean "` + groupType + `"?`,
		"LaunchTemplate":        "could be any of aws-native:ec2:LaunchTemplate, " + templateType,
		"gcp:storage:Bucket":    "unknown type",
	} {
		run(plumbline(), "", "explain", topic).expect(t, 2, want)
	}
	run(acme, "", "explain").expect(t, 0, "no-faults    mandatory  Has no fault.")
	run(plumbline(), "", "__complete", "explain", "tag-").expect(t, 0, "tag-shape\n").lacks(t, "aws:")
	run(plumbline(), "", "__complete", "explain", "aws:ec2/vpc:").expect(t, 0, vpcType+"\n")
}
