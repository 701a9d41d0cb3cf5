"""The list form of tags, which an autoscaling Group takes."""

from collections.abc import Mapping
from typing import Any

import pulumi

__all__ = ["group_tags"]


def group_tags(
    tags: pulumi.Input[Mapping[str, pulumi.Input[str]]],
    propagate_at_launch: Mapping[str, bool] | None = None,
) -> pulumi.Input[list[Any]]:
    """Turn a map of tags into the list that an autoscaling Group takes, sorted by key.

    :param tags: The map, or any value in it, may be an Output.
    :param propagate_at_launch: The flag for each key. The default is true: the Group's instances get the tag.
    """
    flags = propagate_at_launch or {}

    # The entries are in the wire's spelling, which pulumi_aws takes at run time but has no type for.
    def entries(known: Mapping[str, pulumi.Input[str] | None]) -> list[Any]:
        return [
            {"key": key, "value": known[key], "propagateAtLaunch": flags.get(key, True)}
            for key in sorted(known)
            if known[key] is not None
        ]

    # A plain map stays plain, so that one unknown or secret value does not make the whole list so.
    if isinstance(tags, Mapping):
        return entries(tags)
    later: pulumi.Output[Mapping[str, pulumi.Input[str]]] = pulumi.Output.from_input(tags)
    return later.apply(entries)
