// The programs of ../../tags_test.go. ../python/__main__.py has the same ones.
import * as plumbline from "@plumbline-iac/plumbline";
import * as pulumi from "@pulumi/pulumi";

class Aws extends pulumi.CustomResource {
  constructor(type: string, name: string, props: pulumi.Inputs, opts: pulumi.CustomResourceOptions = {}) {
    super(`aws:${type}`, name, props, { version: "6.83.4", ...opts });
  }
}

class Provider extends pulumi.ProviderResource {
  constructor(name: string, props: pulumi.Inputs) {
    super("aws", name, props, { version: "6.83.4" });
  }
}

const config = new pulumi.Config();

function vpc(name: string, props: pulumi.Inputs = {}, opts: pulumi.CustomResourceOptions = {}): Aws {
  return new Aws("ec2/vpc:Vpc", name, { cidrBlock: "10.0.0.0/16", ...props }, opts);
}

function group(name: string, tags: unknown): Aws {
  return new Aws("autoscaling/group:Group", name, { minSize: 0, maxSize: 1, tags });
}

function everyResourceOption(): void {
  if (config.getBoolean("tagged")) {
    plumbline.registerAutoTags({ Owner: "pay" });
  }
  const provider = new Provider("west", { region: "eu-west-1" });
  const hook = new pulumi.ResourceHook("note", () => pulumi.log.info("the hook ran"));
  const network = vpc("vpc", {}, { protect: true, retainOnDelete: true });
  const west = vpc("west-vpc", {}, { provider, deleteBeforeReplace: true });
  const subnet = new Aws(
    "ec2/subnet:Subnet",
    "subnet",
    { vpcId: network.id, cidrBlock: pulumi.secret("10.0.1.0/24"), tags: { Vpc: network.id, Token: pulumi.secret("hunter2") } },
    {
      deletedWith: network,
      replaceWith: [network],
      hideDiffs: ["cidrBlock"],
      replacementTrigger: "v1",
      dependsOn: [west],
      ignoreChanges: ["availabilityZone"],
      replaceOnChanges: ["cidrBlock"],
      additionalSecretOutputs: ["arn"],
      customTimeouts: { create: "5m" },
      aliases: [{ name: "old-subnet" }],
      hooks: { afterUpdate: [hook] },
    },
  );
  new Aws(
    "ec2/instance:Instance",
    "instance",
    { ami: "ami-1", instanceType: "t3.small", subnetId: subnet.id, rootBlockDevice: { volumeSize: 8, kmsKeyId: pulumi.secret(west.id) } },
    { parent: subnet, transforms: [() => undefined] },
  );
  new pulumi.ComponentResource("fleet:index:Fleet", "fleet", { size: 2 }, {}, true);
}

function values(): void {
  const early = vpc("early");
  plumbline.registerAutoTags({ Owner: "pay", Network: early.id, Token: pulumi.secret("hunter2") });
  group("map", { Name: "web" });
  group("list", plumbline.groupTags({ Zone: early.id, Name: "web" }, { Name: false }));
  group("output", plumbline.groupTags(pulumi.output({ Name: "web" })));
  vpc("default-provider");
  vpc("own-provider", {}, { provider: new Provider("quiet", { ignoreTags: JSON.stringify({ keys: ["Network"] }) }) });
  vpc("ignored", { tags: { Name: "mine" } }, { ignoreChanges: ["tags"] });
}

function options(): void {
  plumbline.registerAutoTags(config.requireObject("tags"), config.requireObject<plumbline.AutoTagOptions>("options"));
  vpc("vpc", { tags: { Owner: "web", team: "blue", Commit: "abc" } });
  group("group", undefined);
  new Aws("ec2/launchTemplate:LaunchTemplate", "template", { imageId: "ami-1" });
  new Aws("ecs/service:Service", "service", {});
  new Aws("iam/role:Role", "role", { assumeRolePolicy: "{}" });
  new Aws("s3/bucketV2:BucketV2", "bucket", {});
}

function many(): void {
  plumbline.registerAutoTags({ Owner: "pay" });
  for (let i = 0; i < 40; i++) {
    vpc(`vpc-${String(i)}`);
  }
}

function builder(): void {
  const template = (name: string, pool: pulumi.Input<string>): Aws =>
    new Aws("ec2/launchTemplate:LaunchTemplate", name, { userData: plumbline.userdata.al2023Output({ labels: { pool } }).base64 });
  template("plain", config.get("pool") ?? "web");
  template("secret", pulumi.secret("web"));
  template("unknown", vpc("vpc").id);
}

const programs: Record<string, () => void> = { everyResourceOption, values, options, many, builder };
programs[config.require("program")]();
