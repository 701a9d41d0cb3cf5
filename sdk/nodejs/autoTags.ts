import * as pulumi from "@pulumi/pulumi";

import type { Tags } from "./groupTags";
import * as utilities from "./utilities";

/** How tags are merged. The names are those of the `auto-tag` policy's settings. */
export interface AutoTagOptions {
  /** Who wins when a resource has the key with another value. The default is the resource. */
  onConflict?: "resource" | "auto-tag" | "error";
  /** Tag only the types that match one of these patterns, such as `aws:ec2/*`. */
  include?: string[];
  /** Leave alone the types that match one of these patterns. */
  exclude?: string[];
  /** The flag of each key that is added to an autoscaling Group. The default is true. */
  propagateAtLaunch?: Record<string, boolean>;
  /** Also tag what launch templates launch. Each change to these tags can roll nodes. */
  tagSpecifications?: boolean | ("instance" | "volume" | "network-interface")[];
  /** Also tag the nodes of Kubernetes node classes; true means Karpenter's. Each change to these tags replaces the nodes. */
  nodeClasses?: boolean | ("karpenter" | "auto-mode")[];
  /** Also change tags that can be set only at creation, which replaces the resource. */
  allowReplacement?: boolean;
  /** Set `propagateTags` to `SERVICE` on ECS services that leave it unset. */
  propagateToEcsTasks?: boolean;
  /** Maps the right key to its old spellings, best first. */
  rename?: Record<string, string[]>;
  /** Keys to take off every resource. */
  remove?: string[];
  /** The Plumbline provider to ask, for a stack that disables default providers. */
  provider?: pulumi.ProviderResource;
}

interface Merged {
  changed?: string;
  warnings?: string;
  refusal?: string;
}

const taggedType = /^aws(-native)?:|^kubernetes:.*NodeClass$/;
const awsProviderType = /^pulumi:providers:aws(-native)?$/;

/**
 * Tags every AWS resource that the program declares after the call, in the form that its type takes. Call it first.
 *
 * A value may be an Output, secret or unknown. A tag that AWS would refuse fails the resource that it was meant for.
 */
export function registerAutoTags(tags: Tags, options: AutoTagOptions = {}): void {
  const { provider, ...mergeOptions } = options;
  const declared = new Declared();
  const providers = new Providers();
  const warned = new Set<string>();
  const warnOnce = (about: string, message: string): void => {
    if (!warned.has(about)) {
      warned.add(about);
      void pulumi.log.warn(`auto-tags: ${message}`);
    }
  };

  pulumi.runtime.registerResourceTransform(async (resource) => {
    const { type, name, opts } = resource;
    providers.note(resource);
    const reached = await declared.reaches(resource);
    if (!taggedType.test(type)) {
      return undefined;
    }
    if (!reached) {
      warnOnce("early", `no tags added to ${type} "${name}", or others like it: it was declared before registerAutoTags was called`);
      return undefined;
    }

    // As JSON text, unknown and secret values pass through the call one by one, with their dependencies.
    const values = await pulumi.runtime.serializeProperties(
      name,
      { tags, inputs: resource.props, provider: await providers.of(resource) },
      { keepOutputValues: true },
    );
    const merged = (await pulumi.runtime.invoke(
      "plumbline:autotag:merge",
      {
        type,
        name,
        ignoreChanges: opts.ignoreChanges,
        options: JSON.stringify(mergeOptions),
        values: pulumi.secret(JSON.stringify(values)),
      },
      { ...(utilities.resourceOptsDefaults() as pulumi.InvokeOptions), provider },
    )) as Merged | undefined;
    for (const [about, message] of Object.entries(JSON.parse(merged?.warnings || "{}") as Record<string, string>)) {
      warnOnce(about, message);
    }
    if (merged?.refusal) {
      throw new Error(merged.refusal);
    }
    if (!merged?.changed) {
      return undefined;
    }
    // With no opts, the SDK hands back the engine's own. It would drop hideDiffs from a copy.
    const props = { ...(values.inputs as pulumi.Inputs), ...(JSON.parse(merged.changed) as pulumi.Inputs) };
    return { props } as pulumi.ResourceTransformResult;
  });
}

/** A resource's type and name, which is all that both kinds of transform know of it. */
async function identity(resource: pulumi.Resource): Promise<string> {
  const urn = (await pulumi.runtime.serializeProperty("urn", resource.urn)) as string;
  const [, , qualifiedType = "", ...name] = urn.split("::");
  return [qualifiedType.split("$").pop(), ...name].join("::");
}

/**
 * The resources declared from now on. Whether the engine shows a transform an earlier one is a race, so its tags would
 * come and go, and a tag's value may be waiting for it.
 */
class Declared {
  private readonly identities = new Set<string>();

  constructor() {
    pulumi.runtime.registerStackTransformation(({ type, name }) => {
      this.identities.add(`${type}::${name}`);
      return undefined;
    });
  }

  /** Another process declares a remote component's children, so they count by their parent. */
  async reaches({ type, name, opts }: pulumi.ResourceTransformArgs): Promise<boolean> {
    if (opts.parent && this.identities.has(await identity(opts.parent))) {
      this.identities.add(`${type}::${name}`);
    }
    return this.identities.has(`${type}::${name}`);
  }
}

/** The settings of AWS providers that bear on tags. */
class Providers {
  private readonly explicit = new Map<string, pulumi.Inputs>();

  note({ type, name, props, opts }: pulumi.ResourceTransformArgs): void {
    if (awsProviderType.test(type)) {
      const { defaultTags, ignoreTags, version = opts.version } = props as Record<string, unknown>;
      this.explicit.set(`${type}::${name}`, { defaultTags, ignoreTags, ...(version ? { version } : {}) });
    }
  }

  async of({ type, opts }: pulumi.ResourceTransformArgs): Promise<pulumi.Inputs> {
    if (opts.provider) {
      return { version: opts.version, ...this.explicit.get(await identity(opts.provider)) };
    }
    const config = new pulumi.Config(type.split(":")[0]);
    return { version: opts.version, defaultTags: config.getSecret("defaultTags"), ignoreTags: config.getSecret("ignoreTags") };
  }
}
