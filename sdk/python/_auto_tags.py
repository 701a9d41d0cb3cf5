"""A resource transform that asks the provider which tags to change."""

import asyncio
import json
import re
import sys
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Literal, cast

import pulumi
from google.protobuf.json_format import MessageToDict
from pulumi.runtime.rpc import serialize_properties

from . import _utilities

__all__ = ["register_auto_tags"]

_TAGGED_TYPE = re.compile(r"aws(-native)?:|kubernetes:.*NodeClass$")
_AWS_PROVIDER_TYPE = re.compile(r"pulumi:providers:aws(-native)?$")
_TAG_SETTINGS = ("defaultTags", "ignoreTags")


def register_auto_tags(
    tags: pulumi.Input[Mapping[str, pulumi.Input[str]]],
    *,
    on_conflict: Literal["resource", "auto-tag", "error"] | None = None,
    include: Sequence[str] | None = None,
    exclude: Sequence[str] | None = None,
    propagate_at_launch: Mapping[str, bool] | None = None,
    tag_specifications: bool | Sequence[Literal["instance", "volume", "network-interface"]] = False,
    node_classes: bool | Sequence[Literal["karpenter", "auto-mode"]] = False,
    allow_replacement: bool = False,
    propagate_to_ecs_tasks: bool = False,
    rename: Mapping[str, Sequence[str]] | None = None,
    remove: Sequence[str] | None = None,
    provider: pulumi.ProviderResource | None = None,
) -> None:
    """Tag every AWS resource that the program declares after the call, in the form that its type takes.

    Call it first. A tag that AWS would refuse fails the resource that it was meant for.

    :param tags: A value may be an Output, secret or unknown.
    :param on_conflict: Who wins when a resource has the key with another value. The default is the resource.
    :param include: Tag only the types that match one of these patterns, such as ``aws:ec2/*``.
    :param exclude: Leave alone the types that match one of these patterns.
    :param propagate_at_launch: The flag of each key that is added to an autoscaling Group. The default is true.
    :param tag_specifications: Also tag what launch templates launch. Each change to these tags can roll nodes.
    :param node_classes: Also tag the nodes of Kubernetes node classes; true means Karpenter's. Each change to these
        tags replaces the nodes.
    :param allow_replacement: Also change tags that can be set only at creation, which replaces the resource.
    :param propagate_to_ecs_tasks: Set ``propagateTags`` to ``SERVICE`` on ECS services that leave it unset.
    :param rename: Maps the right key to its old spellings, best first.
    :param remove: Keys to take off every resource.
    :param provider: The Plumbline provider to ask, for a stack that disables default providers.
    """
    options = {
        "onConflict": on_conflict,
        "include": include,
        "exclude": exclude,
        "propagateAtLaunch": propagate_at_launch,
        "tagSpecifications": tag_specifications,
        "nodeClasses": node_classes,
        "allowReplacement": allow_replacement,
        "propagateToEcsTasks": propagate_to_ecs_tasks,
        "rename": rename,
        "remove": remove,
    }
    # Each resource holds one of the SDK's few threads while its transform runs, and the transform's call needs another.
    # Threads start only on demand, and the engine still keeps to --parallel.
    asyncio.get_event_loop().set_default_executor(ThreadPoolExecutor(max_workers=sys.maxsize))
    pulumi.runtime.register_resource_transform(_Tagger(tags, json.dumps(options, default=dict), provider).transform)


class _Tagger:
    def __init__(self, tags: object, options: str, provider: pulumi.ProviderResource | None) -> None:
        self._tags = tags
        self._options = options
        self._invoke_options = _utilities.get_invoke_opts_defaults().merge(pulumi.InvokeOptions(provider=provider))
        self._explicit_providers: dict[str, dict[str, object]] = {}
        self._warned: set[str] = set()

    async def transform(self, resource: pulumi.ResourceTransformArgs) -> pulumi.ResourceTransformResult | None:
        if _AWS_PROVIDER_TYPE.match(resource.type_):
            self._note_provider(resource)
        if not _TAGGED_TYPE.match(resource.type_):
            return None

        # As JSON text, unknown and secret values pass through the call one by one, with their dependencies.
        given = {"tags": self._tags, "inputs": resource.props, "provider": await self._provider_of(resource)}
        values = MessageToDict(await serialize_properties(given, {}, keep_output_values=True))
        arguments = {
            "type": resource.type_,
            "name": resource.name,
            "ignoreChanges": resource.opts.ignore_changes,
            "options": self._options,
            "values": pulumi.Output.secret(json.dumps(values)),
        }
        merged = await pulumi.runtime.invoke_async("plumbline:autotag:merge", arguments, self._invoke_options) or {}
        for about, message in json.loads(merged.get("warnings") or "{}").items():
            if about not in self._warned:
                self._warned.add(about)
                pulumi.log.warn(f"auto-tags: {message}")
        if merged.get("refusal"):
            raise ValueError(merged["refusal"])
        if not merged.get("changed"):
            return None
        # With no options, the engine keeps its own. The SDK would drop some from a copy, and raise on others.
        props = values["inputs"] | json.loads(merged["changed"])
        return pulumi.ResourceTransformResult(props, cast(pulumi.ResourceOptions, None))

    def _note_provider(self, provider: pulumi.ResourceTransformArgs) -> None:
        settings: dict[str, object] = {key: provider.props.get(key) for key in _TAG_SETTINGS}
        if version := provider.props.get("version") or provider.opts.version:
            settings["version"] = version
        self._explicit_providers[f"{provider.type_}::{provider.name}"] = settings

    async def _provider_of(self, resource: pulumi.ResourceTransformArgs) -> dict[str, object]:
        """Give the settings of a resource's provider that bear on tags."""
        settings: dict[str, object] = {"version": resource.opts.version}
        if resource.opts.provider is None:
            config = pulumi.Config(resource.type_.partition(":")[0])
            return settings | {key: config.get_secret(key) for key in _TAG_SETTINGS}
        urn = await resource.opts.provider.urn.future() or ""
        _, _, qualified_type, name = urn.split("::", 3)
        return settings | self._explicit_providers.get(f"{qualified_type.rpartition('$')[2]}::{name}", {})
