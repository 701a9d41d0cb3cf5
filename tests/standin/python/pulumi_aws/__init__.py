"""A stand-in for the few parts of pulumi_aws that examples/python-eks uses.

It only spells names as the wire does. The stand-in provider checks them against the Go SDK's types.
"""

import re
from types import SimpleNamespace
from typing import Any, ClassVar

import pulumi

_VERSION = "6.83.4"


def _camel(name: str) -> str:
    return re.sub(r"_(.)", lambda match: match[1].upper(), name)


def _snake(name: str) -> str:
    return re.sub(r"[A-Z]", lambda match: "_" + match[0].lower(), name)


def _with_attributes(value: Any) -> Any:
    return SimpleNamespace(**value) if isinstance(value, dict) else value


class _Resource(pulumi.CustomResource):
    token: ClassVar[str]
    outputs: ClassVar[list[str]]

    def __init__(self, resource_name: str, **inputs: object) -> None:
        props = dict.fromkeys(self.outputs) | inputs
        super().__init__(self.token, resource_name, props, pulumi.ResourceOptions(version=_VERSION))
        for name in self.outputs:
            setattr(self, name, getattr(self, name).apply(_with_attributes))

    def translate_input_property(self, prop: str) -> str:
        return _camel(prop)

    def translate_output_property(self, prop: str) -> str:
        return _snake(prop)


def _module(module: str, **outputs_by_type: str) -> SimpleNamespace:
    def resource(name: str, outputs: str) -> type:
        token = f"aws:{module}/{name[0].lower()}{name[1:]}:{name}"
        return type(name, (_Resource,), {"token": token, "outputs": outputs.split()})

    return SimpleNamespace(**{name: resource(name, outputs) for name, outputs in outputs_by_type.items()})


def _get_parameter_output(name: str) -> pulumi.Output[Any]:
    options = pulumi.InvokeOptions(version=_VERSION)
    return pulumi.runtime.invoke_output("aws:ssm/getParameter:getParameter", {"name": name}, options).apply(
        _with_attributes
    )


ec2 = _module("ec2", LaunchTemplate="latest_version")
eks = _module("eks", Cluster="name endpoint certificate_authority kubernetes_network_config", NodeGroup="")
iam = _module("iam", Role="name arn", RolePolicyAttachment="")
ssm = SimpleNamespace(get_parameter_output=_get_parameter_output)
