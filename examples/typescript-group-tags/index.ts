// An autoscaling Group takes its tags as a list, so a tagger that gives every resource a map breaks it.
import * as plumbline from "@plumbline-iac/plumbline";
import * as aws from "@pulumi/aws";
import * as pulumi from "@pulumi/pulumi";

const tags = { Owner: "payments", Env: pulumi.getStack() };

// The mistake, as many programs have it.
pulumi.runtime.registerStackTransformation(({ type, props, opts }) =>
  type.startsWith("aws:") ? { props: { ...props, tags }, opts } : undefined,
);

if (new pulumi.Config().getBoolean("autoTags")) {
  // The line that mends it. It also does the other tagger's job, so that one can go.
  plumbline.registerAutoTags(tags);
}

const vpc = new aws.ec2.Vpc("vpc", { cidrBlock: "10.0.0.0/16" });
const subnet = new aws.ec2.Subnet("subnet", { vpcId: vpc.id, cidrBlock: "10.0.0.0/24" });
const template = new aws.ec2.LaunchTemplate("web", {
  imageId: "resolve:ssm:/aws/service/ami-amazon-linux-latest/al2023-ami-kernel-default-x86_64",
  instanceType: "t3.micro",
});
const group = new aws.autoscaling.Group("web", {
  minSize: 1,
  maxSize: 2,
  vpcZoneIdentifiers: [subnet.id],
  launchTemplate: { id: template.id, version: template.latestVersion.apply(String) },
});

export const groupTags = group.tags;
