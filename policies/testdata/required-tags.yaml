- name: the provider's defaults reach the bucket, but not the Group
  config:
    required-tags: {keys: [Owner]}
    tag-propagation: {enforcementLevel: disabled}
  resources:
    - {name: aws, type: "pulumi:providers:aws", inputs: {defaultTags: {tags: {Owner: payments}}}}
    - {name: logs, type: "aws:s3/bucketV2:BucketV2", provider: aws}
    - {name: workers, type: "aws:autoscaling/group:Group", provider: aws}
  want: ["workers mandatory: missing required key \"Owner\"; the provider's defaultTags do not reach"]
- name: idle until configured
  resources: [{name: a, type: Vpc}]
- name: one finding lists every missing key
  config: {required-tags: {keys: [Team, Owner, Env]}}
  resources: [{name: a, type: Vpc, inputs: {tags: {Env: dev, owner: a}}}]
  want: ['a mandatory: missing required keys "Owner", "Team"; "owner" is there']
- name: every way to have the key
  config: &owner {required-tags: {keys: [Owner]}}
  resources:
    - {name: text, type: Provider, inputs: {defaultTags: !secret '{"tags":{"Owner":"a"}}'}}
    - {name: native, type: "pulumi:providers:aws-native", inputs: {defaultTags: '{"tags":{"Owner":"a"}}'}}
    - {name: a, type: Vpc, provider: text}
    - {name: b, type: Vpc, inputs: {tagsAll: {Owner: from the environment}}}
    - {name: c, type: Role, inputs: {tags: {Owner: a}}}
    - {name: d, type: "aws-native:s3:Bucket", provider: native}
    - {name: e, type: "aws-native:backup:BackupVault", inputs: {backupVaultTags: {Owner: a}}}
    - {name: f, type: Vpc, inputs: {tags: {Owner: !unknown x}}}
    - {name: g, type: Object, inputs: {bucket: a--use1-az4--x-s3}}
    - {name: h, type: "aws:iam/group:Group"}
- name: what cannot be known is unchecked
  config: *owner
  resources:
    - {name: p, type: Provider, inputs: {defaultTags: !unknown x}}
    - {name: a, type: Vpc, provider: p}
    - {name: b, type: Vpc, inputs: {tags: !unknown x}}
    - {name: c, type: Vpc, inputs: {tags: !encrypted ""}}
    - {name: d, type: "aws:s3/accessPoint:AccessPoint"}
    - {name: e, type: "aws-native:s3:Bucket", inputs: {tags: [{key: !unknown x, value: a}]}}
  unchecked: ['defaultTags: the value is not known', 'tags: the value is not known', encrypted secret, not known to take tags, 'tags[0].key: the value is not known']
- name: versions, overrides and ignoreChanges
  config: *owner
  resources:
    - {name: v6, type: Provider, inputs: {version: 6.83.4}}
    - {name: v7, type: Provider, inputs: {version: 7.30.1}}
    - {name: a, type: "aws:s3/accessPoint:AccessPoint", provider: v6}
    - {name: b, type: "aws:s3/accessPoint:AccessPoint", provider: v7}
    - {name: c, type: Vpc, ignoreChanges: [tags]}
    - {name: d, type: LaunchTemplate, inputs: {tagSpecifications: [{resourceType: instance, tags: {Owner: a}}]}}
    - {name: e, type: Instance, inputs: {launchTemplate: {id: lt-1}}}
  want: ['b mandatory: missing', 'c advisory: ignoreChanges', 'e advisory: launch template', 'd mandatory: tags: missing']
- name: values
  config: {required-tags: {allowedValues: {Env: [dev, prod]}, patterns: {Cost: "^[0-9]{4}$"}}}
  resources:
    - {name: p, type: Provider, inputs: {defaultTags: {tags: {Env: staging}}}}
    - {name: a, type: Vpc, inputs: {tags: {Env: dev, Cost: 1234}}}
    - {name: b, type: Vpc, inputs: {tags: {Cost: "12345"}}}
    - {name: c, type: Vpc, provider: p}
    - {name: d, type: Vpc, provider: p, inputs: {tags: {Env: prod}}}
    - {name: e, type: LaunchTemplate, inputs: {tagSpecifications: [{resourceType: instance, tags: {Env: !secret qa}}]}}
  want: ['b mandatory: must match', "c mandatory: (from the provider's defaultTags)", 'e mandatory: [secret] is not an allowed value']
- name: exclude by type and by URN
  config: {required-tags: {keys: [Owner], exclude: ["aws:iam/*", "urn:pulumi:dev::*::legacy"]}}
  resources: [{name: a, type: Role}, {name: legacy, type: Vpc}, {name: legacy2, type: Vpc}]
  want: ['legacy2 mandatory: missing']
