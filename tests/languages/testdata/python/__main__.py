"""The programs of ../../tags_test.go. ../nodejs/index.ts has the same ones."""

import json
import re

import pulumi
import pulumi_plumbline as plumbline
from pulumi import ResourceOptions

PINNED = ResourceOptions(version="6.83.4")
config = pulumi.Config()


def aws(type_: str, name: str, props: pulumi.Inputs, opts: ResourceOptions | None = None) -> pulumi.CustomResource:
    return pulumi.CustomResource(f"aws:{type_}", name, props, ResourceOptions.merge(PINNED, opts))


def vpc(name: str, opts: ResourceOptions | None = None, **props: object) -> pulumi.CustomResource:
    return aws("ec2/vpc:Vpc", name, {"cidrBlock": "10.0.0.0/16", **props}, opts)


def group(name: str, tags: object) -> None:
    aws("autoscaling/group:Group", name, {"minSize": 0, "maxSize": 1, "tags": tags})


def every_resource_option() -> None:
    if config.get_bool("tagged"):
        plumbline.register_auto_tags({"Owner": "pay"})
    provider = pulumi.ProviderResource("aws", "west", {"region": "eu-west-1"}, PINNED)
    hook = pulumi.ResourceHook("note", lambda _: pulumi.log.info("the hook ran"))
    network = vpc("vpc", ResourceOptions(protect=True, retain_on_delete=True))
    west = vpc("west-vpc", ResourceOptions(provider=provider, delete_before_replace=True))
    subnet = aws(
        "ec2/subnet:Subnet",
        "subnet",
        {
            "vpcId": network.id,
            "cidrBlock": pulumi.Output.secret("10.0.1.0/24"),
            "tags": {"Vpc": network.id, "Token": pulumi.Output.secret("hunter2")},
        },
        ResourceOptions(
            deleted_with=network,
            replace_with=[network],
            hide_diffs=["cidrBlock"],
            replacement_trigger="v1",
            depends_on=[west],
            ignore_changes=["availabilityZone"],
            replace_on_changes=["cidrBlock"],
            additional_secret_outputs=["arn"],
            custom_timeouts=pulumi.CustomTimeouts(create="5m"),
            aliases=[pulumi.Alias(name="old-subnet")],
            hooks=pulumi.ResourceHookBinding(after_update=[hook]),
        ),
    )
    disk = {"volumeSize": 8, "kmsKeyId": pulumi.Output.secret(west.id)}
    aws(
        "ec2/instance:Instance",
        "instance",
        {"ami": "ami-1", "instanceType": "t3.small", "subnetId": subnet.id, "rootBlockDevice": disk},
        ResourceOptions(parent=subnet, transforms=[lambda _: None]),
    )
    pulumi.ComponentResource("fleet:index:Fleet", "fleet", {"size": 2}, remote=True)


def values() -> None:
    early = vpc("early")
    plumbline.register_auto_tags({"Owner": "pay", "Network": early.id, "Token": pulumi.Output.secret("hunter2")})
    group("map", {"Name": "web"})
    group("list", plumbline.group_tags({"Zone": early.id, "Name": "web"}, {"Name": False}))
    group("output", plumbline.group_tags(pulumi.Output.from_input({"Name": "web"})))
    vpc("default-provider")
    quiet = pulumi.ProviderResource("aws", "quiet", {"ignoreTags": json.dumps({"keys": ["Network"]})}, PINNED)
    vpc("own-provider", ResourceOptions(provider=quiet))
    vpc("ignored", ResourceOptions(ignore_changes=["tags"]), tags={"Name": "mine"})


def snake(name: str) -> str:
    return re.sub(r"[A-Z]", lambda match: "_" + match[0].lower(), name)


def options() -> None:
    keywords = {snake(name): value for name, value in config.require_object("options").items()}
    plumbline.register_auto_tags(config.require_object("tags"), **keywords)
    vpc("vpc", tags={"Owner": "web", "team": "blue", "Commit": "abc"})
    group("group", None)
    aws("ec2/launchTemplate:LaunchTemplate", "template", {"imageId": "ami-1"})
    aws("ecs/service:Service", "service", {})
    aws("iam/role:Role", "role", {"assumeRolePolicy": "{}"})
    aws("s3/bucketV2:BucketV2", "bucket", {})


def many() -> None:
    plumbline.register_auto_tags({"Owner": "pay"})
    for i in range(40):
        vpc(f"vpc-{i}")


def builder() -> None:
    def template(name: str, pool: pulumi.Input[str]) -> None:
        user_data = plumbline.userdata.al2023_output(labels={"pool": pool}).base64
        aws("ec2/launchTemplate:LaunchTemplate", name, {"userData": user_data})

    template("plain", config.get("pool") or "web")
    template("secret", pulumi.Output.secret("web"))
    template("unknown", vpc("vpc").id)


globals()[snake(config.require("program"))]()
