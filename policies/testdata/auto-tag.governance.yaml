- name: renames and removals
  config:
    auto-tag: {enforcementLevel: advisory, rename: {Owner: [owner, Team]}, remove: [GitCommit]}
  resources:
    - {name: network, type: "aws:ec2/vpc:Vpc", inputs: {tags: {owner: payments, GitCommit: 1f3fe75}}}
    - {name: logs, type: "aws:s3/bucketV2:BucketV2", inputs: {tags: {Owner: payments, Team: search}}}
  want:
    - 'network advisory: would remove "GitCommit" and rename "owner" to "Owner"'
    - 'logs advisory: key "Team" is not renamed: it is "search" and "Owner" is "payments", so both stay'
- name: a provider's default cannot be removed
  config: {auto-tag: {remove: [Legacy]}}
  resources:
    - {name: p, type: Provider, inputs: {defaultTags: {tags: {Legacy: a}}}}
    - {name: a, type: Vpc, provider: p}
  want: ['p advisory: defaultTags.tags.Legacy: key "Legacy" is to be renamed or removed']
  unchecked: it comes from the provider's defaultTags
- name: the last matching scope sets a value
  stackTags: {team: billing}
  config:
    auto-tag:
      enforcementLevel: advisory
      tags: {Owner: platform}
      scopes:
        - {stackTags: {team: "bill*"}, tags: {Owner: "${tag:team}"}}
        - {types: ["aws:iam/*"], tags: {Owner: security}}
        - {stacks: [other/*], tags: {Owner: other}}
  resources: [{name: a, type: Vpc}, {name: b, type: Role}]
  want: ['a advisory: "Owner"="billing"', 'b advisory: "Owner"="security"']
- name: a scope that cannot be judged holds its keys back
  config: {auto-tag: {enforcementLevel: advisory, tags: {Owner: platform, Env: dev}, scopes: [{stackTags: {team: a}, tags: {Owner: a}}]}}
  resources: [{name: a, type: Vpc}]
  want: ['a advisory: would add "Env"="dev";']
  unchecked: "scopes[0]: the stack's tags are not known"
- name: a hint to opt in is not unchecked, and tagSpecifications does not opt node classes in
  config: {auto-tag: {enforcementLevel: advisory, tags: {Owner: a}, tagSpecifications: true}}
  resources:
    - {name: key, type: "aws-native:ec2:KeyPair"}
    - {name: svc, type: "aws:ecs/service:Service", inputs: {tags: {Owner: a}}}
    - &class {name: class, type: "kubernetes:karpenter.k8s.aws/v1:EC2NodeClass", inputs: {spec: {role: r, amiSelectorTerms: [{alias: al2023@latest}]}}}
- name: nodeClasses opts Karpenter in, and not Auto Mode
  config: {auto-tag: {enforcementLevel: advisory, tags: {Commit: 1f3fe75}, nodeClasses: true}}
  resources:
    - *class
    - {name: auto, type: "kubernetes:eks.amazonaws.com/v1:NodeClass", inputs: {spec: {role: r}}}
  want: ['class advisory: spec.tags: would add', 'class advisory: looks as if it changes each run']
- name: under all advisory, neither a refusal nor a conflict blocks
  config: {all: {enforcementLevel: advisory}, auto-tag: {enforcementLevel: remediate, onConflict: error, tags: {Dept: R&D}}}
  resources: &refused [{name: role, type: Role}, {name: vpc, type: Vpc, inputs: {tags: {Dept: x}}}]
  want: ['role advisory: IAM does not allow', 'vpc advisory: a conflict is set to be an error']
- name: under an advisory tag-limits, a conflict still blocks
  config: {tag-limits: {enforcementLevel: advisory}, auto-tag: {onConflict: error, tags: {Dept: R&D}}}
  resources: *refused
  want: ['role advisory: IAM does not allow', 'vpc mandatory: a conflict']
