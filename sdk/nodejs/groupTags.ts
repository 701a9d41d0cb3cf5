import * as pulumi from "@pulumi/pulumi";

/** Tags as most AWS resources take them. The map, or any value in it, may be an Output. */
export type Tags = pulumi.Input<Record<string, pulumi.Input<string>>>;

/** An entry of an autoscaling Group's `tags`. */
export interface GroupTag {
  key: string;
  value: pulumi.Input<string>;
  propagateAtLaunch: boolean;
}

/**
 * Turns a map of tags into the list that an autoscaling Group takes, sorted by key.
 *
 * @param propagateAtLaunch The flag for each key. The default is true: the Group's instances get the tag.
 */
export function groupTags(tags: Tags, propagateAtLaunch: Record<string, boolean> = {}): pulumi.Input<GroupTag[]> {
  const list = (map: Record<string, pulumi.Input<string> | undefined>): GroupTag[] =>
    Object.keys(map)
      .sort()
      .flatMap((key) => {
        const value = map[key];
        return value === undefined ? [] : [{ key, value, propagateAtLaunch: propagateAtLaunch[key] !== false }];
      });
  // A plain map stays plain, so that one unknown or secret value does not make the whole list so.
  return pulumi.Output.isInstance(tags) || tags instanceof Promise
    ? pulumi.output(tags).apply(list)
    : list(tags as Record<string, pulumi.Input<string>>);
}
