- name: a scope adds keys where all its selectors match
  stackTags: {team: payments}
  config:
    required-tags:
      keys: [Owner]
      scopes:
        - {stacks: ["*/dev"], stackTags: {team: payments}, types: ["aws:ec2/*"], keys: [CostCenter]}
        - {stacks: ["*/prod"], keys: [OnCall]}
        - {stackTags: {team: search}, keys: [Index]}
  resources:
    - {name: network, type: "aws:ec2/vpc:Vpc", inputs: {tags: {Owner: payments}}}
    - {name: logs, type: "aws:s3/bucketV2:BucketV2", inputs: {tags: {Owner: payments}}}
  want: ['network mandatory: missing required key "CostCenter";']
- name: the last matching scope sets a key's rule, and variables are filled
  config:
    required-tags:
      patterns: {Env: "^prod$"}
      forbiddenKeys: [Legacy]
      scopes:
        - {stacks: ["shop/*"], allowedValues: {Env: [qa]}}
        - {stacks: ["*"], allowedValues: {Env: ["${project}-${stack}"]}}
        - {types: ["aws:iam/*"], keys: [Legacy]}
  resources:
    - {name: a, type: Vpc, inputs: {tags: {Env: shop-dev}}}
    - {name: b, type: Vpc, inputs: {tags: {Env: qa}}}
    - {name: c, type: Role, inputs: {tags: {Legacy: "yes"}}}
  want: ['b mandatory: use one of "shop-dev"']
- name: without the stack's tags a scope is unchecked, and so is the rule that it may replace
  config:
    required-tags:
      allowedValues: {Env: [prod], Team: ["${tag:team}", platform]}
      scopes: [{stackTags: {tier: low}, types: ["aws:ec2/*"], keys: [Cost], allowedValues: {Env: [dev]}}]
  resources:
    - {name: a, type: Vpc, inputs: {tags: {Env: dev, Team: platform}}}
    - {name: b, type: Role, inputs: {tags: {Env: dev, Team: web}}}
  want: ['b mandatory: "dev" is not an allowed value']
  unchecked: ["scopes[0]: the stack's tags are not known", '"${tag:team}" has no value']
- name: forbidden keys, wherever they are set
  config: {required-tags: {keys: [Owner], forbiddenKeys: [owner]}}
  resources:
    - {name: p, type: Provider, inputs: {defaultTags: {tags: {owner: a}}}}
    - {name: a, type: Vpc, provider: p, inputs: {tags: {Owner: a}}}
    - {name: b, type: Role, inputs: {tags: {owner: a}}}
    - {name: c, type: Instance, inputs: {tags: {Owner: a}, volumeTags: {owner: a}}}
    - {name: d, type: Role, inputs: {tags: {Owner: a}}}
  want: ["a mandatory: is forbidden (from the provider's", 'b mandatory: key "owner" is forbidden', 'c mandatory: volumeTags.owner']
- name: an exemption lifts single keys, until its last day
  config:
    required-tags:
      keys: [Owner, Cost]
      allowedValues: {Cost: ["1"]}
      exempt:
        - {resources: ["*::logs", "*::odd"], keys: [Cost], until: "2999-12-31", reason: OPS-9}
        - {resources: ["aws:iam/*"], keys: [Cost], until: "2020-01-31", reason: OPS-1}
  resources:
    - {name: logs, type: Bucket}
    - {name: odd, type: Bucket, inputs: {tags: {Owner: a, Cost: "2"}}}
    - {name: other, type: Bucket, inputs: {tags: {Owner: a}}}
    - {name: role, type: Role, inputs: {tags: {Owner: a}}}
  want:
    - 'logs mandatory: missing required key "Owner";'
    - 'other mandatory: missing required key "Cost"'
    - 'role mandatory: the exemption for "Cost" ("OPS-1") ended on 2020-01-31'
- name: an empty value, and another case on an IAM role
  config: {required-tags: {keys: [Owner, Flag], allowedValues: {Flag: ["", "on"]}}}
  resources:
    - {name: a, type: Vpc, inputs: {tags: {Owner: " ", Flag: ""}}}
    - {name: b, type: Role, inputs: {tags: {owner: a, Flag: "on"}}}
  want: ['a advisory: "Owner" has an empty value', 'b advisory: key "owner" stands for the required "Owner"']
- name: a long list of allowed values is cut
  config: {required-tags: {allowedValues: {Team: [alpha, bravo, charlie, delta, echo, foxtrot, golf, hotel, india]}}}
  resources:
    - {name: a, type: Vpc, inputs: {tags: {Team: zulu}}}
    - {name: b, type: Vpc, inputs: {tags: {Team: Hotell}}}
    - {name: c, type: Vpc, inputs: {tags: {Team: !secret Hotell}}}
  want: ['a mandatory: "foxtrot" and 3 more', 'b mandatory: did you mean "hotel", of the 9 allowed?', 'c mandatory: and 3 more']
- name: a node class's tags are its instances'
  config: {required-tags: {keys: [Owner], scopes: [{types: ["aws:ec2/instance:Instance"], keys: [Patch]}]}}
  resources:
    - {name: a, type: &class "kubernetes:karpenter.k8s.aws/v1:EC2NodeClass", inputs: {spec: {role: r, tags: {Owner: a}, amiSelectorTerms: &ami [{alias: al2023@latest}]}}}
    - {name: b, type: *class, inputs: {spec: {role: r, tags: {Owner: a, Patch: weekly}, amiSelectorTerms: *ami}}}
    - {name: c, type: "kubernetes:eks.amazonaws.com/v1:NodeClass", inputs: {spec: {role: r, subnetSelectorTerms: [{tags: {Owner: a, Patch: b}}]}}}
    - {name: d, type: "kubernetes:karpenter.k8s.aws/v1:EC2NodeClassPatch", inputs: {spec: {tags: {Other: a}}}}
  want: ['a mandatory: spec.tags: missing required key "Patch"', "c mandatory: let the cluster's role allow custom tags"]
