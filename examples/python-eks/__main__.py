"""An EKS cluster whose managed nodes run a custom AL2023 image, so the user data has to say how they join."""

import base64
import json

import pulumi
import pulumi_aws as aws
import pulumi_plumbline as plumbline

KUBERNETES_VERSION = "1.35"
IMAGE_PARAMETER = (
    f"/aws/service/eks/optimized-ami/{KUBERNETES_VERSION}/amazon-linux-2023/x86_64/standard/recommended/image_id"
)

config = pulumi.Config()
subnet_ids = config.require_object("subnetIds")

# A node group's own tags stop at the group. Only the template's tag specifications reach nodes and volumes.
plumbline.register_auto_tags({"Owner": "payments", "Env": pulumi.get_stack()}, tag_specifications=True)


def role_arn(name: str, service: str, *policies: str) -> pulumi.Output[str]:
    """Create a role. Whatever uses its ARN waits for its policies."""
    statement = {"Effect": "Allow", "Principal": {"Service": service}, "Action": "sts:AssumeRole"}
    role = aws.iam.Role(name, assume_role_policy=json.dumps({"Version": "2012-10-17", "Statement": [statement]}))
    attachments = [
        aws.iam.RolePolicyAttachment(f"{name}-{policy}", role=role.name, policy_arn=f"arn:aws:iam::aws:policy/{policy}")
        for policy in policies
    ]
    return pulumi.Output.all(role.arn, *(each.id for each in attachments)).apply(lambda values: values[0])


cluster = aws.eks.Cluster(
    "cluster",
    version=KUBERNETES_VERSION,
    role_arn=role_arn("cluster", "eks.amazonaws.com", "AmazonEKSClusterPolicy"),
    vpc_config={"subnet_ids": subnet_ids},
)


def with_a_builder() -> pulumi.Input[str]:
    """Build the user data once the cluster's values are known."""
    return plumbline.userdata.al2023_output(
        cluster={
            "name": cluster.name,
            "endpoint": cluster.endpoint,
            "certificate_authority": cluster.certificate_authority.data,
            "service_cidr": cluster.kubernetes_network_config.service_ipv4_cidr,
        },
        labels={"example.com/pool": "general"},
    ).base64


def with_an_f_string() -> pulumi.Input[str]:
    """Make the mistake: an f-string holds a warning where each Output's value should be."""
    text = f"""MIME-Version: 1.0
Content-Type: multipart/mixed; boundary="//"

--//
Content-Type: application/node.eks.aws

apiVersion: node.eks.aws/v1alpha1
kind: NodeConfig
spec:
  cluster:
    name: {cluster.name}
    apiServerEndpoint: {cluster.endpoint}
    certificateAuthority: {cluster.certificate_authority.data}
    cidr: {cluster.kubernetes_network_config.service_ipv4_cidr}
--//--
"""
    return base64.b64encode(text.encode()).decode()


template = aws.ec2.LaunchTemplate(
    "node-template",
    image_id=config.get("imageId") or aws.ssm.get_parameter_output(name=IMAGE_PARAMETER).value,
    instance_type="t3.medium",
    user_data=with_an_f_string() if config.get_bool("fString") else with_a_builder(),
)

aws.eks.NodeGroup(
    "nodes",
    cluster_name=cluster.name,
    node_role_arn=role_arn(
        "node",
        "ec2.amazonaws.com",
        "AmazonEKSWorkerNodePolicy",
        "AmazonEKS_CNI_Policy",
        "AmazonEC2ContainerRegistryPullOnly",
    ),
    subnet_ids=subnet_ids,
    launch_template={"id": template.id, "version": template.latest_version.apply(lambda number: str(int(number)))},
    scaling_config={"min_size": 1, "desired_size": 2, "max_size": 4},
)

pulumi.export("clusterName", cluster.name)
