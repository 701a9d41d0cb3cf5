- name: a value from CI has brackets, which IAM refuses and EC2 takes
  resources:
    - {name: deployer, type: "aws:iam/role:Role", inputs: {tags: {ChangedBy: "ci[bot]"}}}
    - {name: network, type: "aws:ec2/vpc:Vpc", inputs: {tags: {ChangedBy: "ci[bot]"}}}
  want: ['deployer mandatory: holds "[", which IAM does not allow']
- name: at the limits
  resources:
    - {name: a, type: Vpc, inputs: {tags: {"@128*é@": "@256*語@", aws_team: "aws:x", Empty: ""}}}
    - {name: b, type: Vpc, inputs: {tags: !tags 50}}
    - {name: c, type: Object, inputs: {tags: !tags 10}}
    - {name: d, type: Role, inputs: {tags: {"Équipe 1": "a_b.c:d/e=f+g-h@i"}}}
    - {name: e, type: "aws:kinesis/firehoseDeliveryStream:FirehoseDeliveryStream", inputs: {tags: {Share: 5%}}}
    - {name: f, type: "aws:guardduty/detector:Detector", inputs: {tags: {"a,1": b}}}
    - {name: g, type: "aws:cloudwatch/metricAlarm:MetricAlarm", inputs: {tags: {A: "a,b"}}}
- name: past the limits
  resources:
    - {name: a, type: Vpc, inputs: {tags: {"@129*k@": v}}}
    - {name: b, type: Vpc, inputs: {tags: {K: "@257*v@"}}}
    - {name: c, type: Vpc, inputs: {tags: !tags 51}}
    - {name: d, type: Object, inputs: {tags: !tags 11}}
    - {name: e, type: Vpc, inputs: {tags: {"": v}}}
    - {name: f, type: "aws:codebuild/project:Project", inputs: {tags: {K: "@256*v@"}}}
    - {name: g, type: Object, inputs: {bucket: logs--use1-az4--x-s3, tags: {A: a}}}
  want: ['a mandatory: 129 characters', 'b mandatory: 257 characters', 'c mandatory: 51 tags', 'd mandatory: allows 10', 'e mandatory: empty key', 'f advisory: allows 255', 'g mandatory: directory bucket']
- name: prefixes and empty values
  resources:
    - {name: a, type: Vpc, inputs: {tags: {"aws:a": v}}}
    - {name: b, type: Vpc, inputs: {tags: {"AWS:a": v}}}
    - {name: c, type: "aws:rds/instance:Instance", inputs: {tags: {"rds:a": v}}}
    - {name: d, type: Role, inputs: {tags: {Type: "aws:iam/role:Role"}}}
    - {name: e, type: "aws:cloudformation/stack:Stack", inputs: {tags: {A: ""}}}
    - {name: f, type: "aws:cloudtrail/trail:Trail", inputs: {tags: {A: ""}}}
    - {name: g, type: "aws:ec2/tag:Tag", inputs: {key: "aws:a", value: v}}
    - {name: h, type: "aws:autoscaling/tag:Tag", inputs: {tag: {key: A, value: "@257*v@", propagateAtLaunch: true}}}
  want: ['a mandatory: reserved', 'b advisory: reserved', 'c advisory: RDS keeps for itself', 'd advisory: reserves', 'e mandatory: is empty', 'f advisory: is empty', 'g mandatory: reserved', 'h mandatory: 257']
- name: character sets
  resources:
    - {name: a, type: Bucket, inputs: {tags: {Teams: "a,b"}}}
    - {name: b, type: "aws:lambda/function:Function", inputs: {tags: {"a(b)": c}}}
    - {name: c, type: "aws:cloudwatch/logGroup:LogGroup", inputs: {tags: {A: "it's"}}}
    - {name: d, type: "aws-native:elasticloadbalancingv2:LoadBalancer", inputs: {tags: [{key: A, value: "#1"}]}}
    - {name: e, type: "aws:sqs/queue:Queue", inputs: {tags: {A: "a,b"}}}
    - {name: f, type: Role, inputs: {tags: {A: "line\n"}}}
  want: ['a mandatory: S3', 'b mandatory: Lambda', 'c advisory: CloudWatch Logs', 'd mandatory: Load Balancing', 'e advisory: SQS', 'f mandatory: holds "\n"']
- name: key case
  resources:
    - {name: p, type: Provider, inputs: {defaultTags: '{"tags":{"Owner":"a"}}'}}
    - {name: a, type: Role, provider: p, inputs: {tags: {owner: b}}}
    - {name: b, type: "aws-native:iam:User", inputs: {tags: [{key: A, value: a}, {key: a, value: a}]}}
    - {name: c, type: "aws:iam/instanceProfile:InstanceProfile", inputs: {tags: {A: a, a: a}}}
    - {name: d, type: "aws-native:iam:UserToGroupAddition"}
  want: ["a mandatory: (from the provider's defaultTags) differ only in case", 'b mandatory: differ only in case']
- name: provider defaults
  resources:
    - {name: p, type: Provider, inputs: {defaultTags: {tags: {Dept: R&D, "aws:x": y}}}}
    - {name: role, type: Role, provider: p}
    - {name: overridden, type: Role, provider: p, inputs: {tags: {Dept: RnD}}}
    - {name: folded, type: Vpc, provider: p, inputs: {tags: {Dept: R&D, "aws:x": y}}}
    - {name: full, type: Object, provider: p, inputs: {overrideProvider: {defaultTags: {tags: {}}}, tags: !tags 10}}
  want: ['p mandatory: defaultTags.tags["aws:x"]', "role mandatory: which IAM does not allow (from the provider's defaultTags)"]
- name: nested places
  resources:
    - {name: a, type: LaunchTemplate, inputs: {tagSpecifications: [{resourceType: volume, tags: !tags 51}]}}
    - {name: b, type: Instance, inputs: {ebsBlockDevices: [{}, {tags: {"aws:a": b}}]}}
    - {name: c, type: "aws:cloudwatch/eventTarget:EventTarget", inputs: {ecsTarget: {tags: {A: "a,b"}}}}
    - {name: d, type: "aws:batch/computeEnvironment:ComputeEnvironment", inputs: {computeResources: {type: EC2, tags: {A: "a,b"}}}}
  want: ['a mandatory: tagSpecifications[0].tags: 51', 'b mandatory: ebsBlockDevices[1].tags', 'c mandatory: ECS']
- name: instance metadata tags
  resources:
    - {name: a, type: Instance, inputs: {metadataOptions: &on {instanceMetadataTags: enabled}, tags: {Cost Center: a, Path: a/b}, volumeTags: {a/b: c}}}
    - {name: b, type: Instance, inputs: {metadataOptions: {instanceMetadataTags: disabled}, tags: {a/b: c}}}
    - {name: c, type: LaunchTemplate, inputs: {name: c, metadataOptions: *on, tags: {a/b: c}, tagSpecifications: [{resourceType: instance, tags: {_index: a}}]}}
    - {name: d, type: Group, inputs: {launchTemplate: {name: c}, tags: [{key: a/b, value: c, propagateAtLaunch: true}, {key: c/d, value: e, propagateAtLaunch: false}]}}
  want: ['a mandatory: holds " "', 'c mandatory: "_index" is reserved', 'd mandatory: as it is in template "c"']
- name: a group and its template fill an instance together
  resources:
    - {name: lt, type: LaunchTemplate, inputs: {name: lt, tagSpecifications: [{resourceType: instance, tags: !tags 50}]}}
    - {name: a, type: Group, inputs: {launchTemplate: {name: lt}, tags: [{key: More, value: c, propagateAtLaunch: true}]}}
    - {name: b, type: Group, inputs: {launchTemplate: {name: lt}, tags: [{key: Key0, value: c, propagateAtLaunch: true}]}}
  want: ['a mandatory: an instance gets 51 tags']
- name: unknown values
  resources: [{name: a, type: Role, inputs: {tags: {A: !unknown x}}}]
  unchecked: 'tags.A: the value is not known yet'
- name: CloudFormation's lower counts
  resources:
    - {name: a, type: "aws-native:glue:Registry", inputs: {tags: [{key: A, value: a}, {key: B, value: a}, {key: C, value: a}, {key: D, value: a}, {key: E, value: a}, {key: F, value: a}, {key: G, value: a}, {key: H, value: a}, {key: I, value: a}, {key: J, value: a}, {key: K, value: a}]}}
    - {name: b, type: "aws:glue/registry:Registry", inputs: {tags: !tags 11}}
  want: ['a mandatory: allows 10']
