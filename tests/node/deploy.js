// Deploys a program that knows nothing of Plumbline, twice, under the policy pack. Run by ../aws/node_test.go.
"use strict";

const fs = require("node:fs");
const aws = require("@pulumi/aws");
const { LocalWorkspace } = require("@pulumi/pulumi/automation");

const request = JSON.parse(process.argv[2]);
const reportFile = process.argv[3];

async function program() {
  const vpc = new aws.ec2.Vpc("vpc", { cidrBlock: "10.0.0.0/16", tags: { Name: "storefront" } });
  const subnet = new aws.ec2.Subnet("subnet", { vpcId: vpc.id, cidrBlock: "10.0.0.0/24" });
  const template = new aws.ec2.LaunchTemplate(
    "web",
    { imageId: request.image, instanceType: "t3.micro" },
    // moto reports a template's own tags as a tag specification too.
    { ignoreChanges: ["tagSpecifications"] },
  );
  const group = new aws.autoscaling.Group("web", {
    minSize: 1,
    maxSize: 1,
    vpcZoneIdentifiers: [subnet.id],
    launchTemplate: { id: template.id, version: template.latestVersion.apply(String) },
  });
  return { vpcId: vpc.id, groupName: group.name };
}

async function main() {
  const stack = await LocalWorkspace.createStack(
    { projectName: "storefront", stackName: "dev", program },
    { workDir: request.workDir },
  );
  await stack.setAllConfig(Object.fromEntries(Object.entries(request.config).map(([key, value]) => [key, { value }])));

  const findings = [];
  const options = {
    policyPacks: [request.pack],
    policyPackConfigs: [request.packConfig],
    onEvent: (event) => event.policyEvent && findings.push(event.policyEvent.message),
  };
  const { outputs } = await stack.up(options);
  const { summary } = await stack.up(options);
  const report = { vpcId: outputs.vpcId.value, groupName: outputs.groupName.value, findings, secondUp: summary.resourceChanges };
  fs.writeFileSync(reportFile, JSON.stringify(report));
}

main().catch((error) => {
  console.error(error);
  process.exitCode = 1;
});
