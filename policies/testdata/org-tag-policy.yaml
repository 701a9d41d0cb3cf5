- name: AWS takes the group, and then refuses every launch
  config:
    org-tag-policy:
      policy: {tags: {team: {tag_key: Team, tag_value: [web, "data-*"], enforced_for: ["ec2:instance"]}}}
  resources:
    - {name: workers, type: "aws:autoscaling/group:Group", inputs: {tags: [{key: Team, value: sales, propagateAtLaunch: true}]}}
    - {name: logs, type: "aws:s3/bucketV2:BucketV2", inputs: {tags: {team: web}}}
  want:
    - 'workers mandatory: AWS will refuse it on ec2:instance, so every launch will fail; use one of "web", "data-*"'
    - 'logs advisory: key "team" is in the wrong case; AWS will report it'
- name: idle until configured
  resources: [{name: a, type: Vpc, inputs: {tags: {team: x}}}]
- name: case, values, wildcards and bans, in source form
  config:
    org-tag-policy:
      policy:
        tags:
          Team: {tag_key: {"@@assign": Team}, tag_value: {"@@assign": [web, "*-data", "a*z"]}, enforced_for: {"@@assign": ["ec2:*", "rds:db"]}}
          Free: {}
          color: {tag_value: {"@@assign": []}}
          Any: {tag_key: {"@@assign": Any}, tag_value: {"@@assign": ["*"]}}
  resources:
    - {name: fine, type: Vpc, inputs: {tags: {Team: big-data, free: x, Other: y, Any: ""}}}
    - {name: middle, type: Vpc, inputs: {tags: {Team: abcz, Any: !unknown x}}}
    - {name: a, type: Vpc, inputs: {tags: {Team: Web}}}
    - {name: b, type: Vpc, inputs: {tags: {TEAM: nope}}}
    - {name: c, type: Vpc, inputs: {tags: {Free: x, color: red}}}
    - {name: d, type: "aws:rds/instance:Instance", inputs: {tags: {Team: x}}}
    - {name: e, type: Vpc, inputs: {tags: {Team: !unknown x}}}
    - {name: f, type: Vpc, ignoreChanges: [tags], inputs: {tags: {Team: !secret x}}}
    - {name: g, type: "aws-native:ec2:Subnet", inputs: {tags: [{key: Team, value: x}]}}
  want:
    - 'a mandatory: does not allow "Web"'
    - 'b mandatory: wrong case; AWS will refuse it on ec2:vpc;'
    - 'c advisory: spells it "free"'
    - 'c advisory: allows no value of key "color"'
    - 'd advisory: AWS will report it'
    - 'f advisory: does not allow [secret]'
    - 'g mandatory: ec2:subnet'
  unchecked: 'tags.Team: the value is not known yet'
- name: tags are judged where they land
  config: &enforced {org-tag-policy: {policy: {tags: {team: {tag_key: Team, tag_value: [web], enforced_for: ["ec2:instance", "ec2:volume"]}}}}}
  resources:
    - {name: lt, type: LaunchTemplate, inputs: {tags: &bad {Team: x}, tagSpecifications: [{resourceType: instance, tags: *bad}, {resourceType: volume, tags: *bad}]}}
    - {name: kept, type: Group, inputs: {tags: [{key: Team, value: x, propagateAtLaunch: false}]}}
    - {name: vm, type: Instance, inputs: {rootBlockDevice: {tags: *bad}}}
    - {name: batch, type: "aws:batch/computeEnvironment:ComputeEnvironment", inputs: {computeResources: {type: EC2, tags: *bad}}}
    - {name: class, type: "kubernetes:karpenter.k8s.aws/v1:EC2NodeClass", inputs: {spec: {role: r, amiSelectorTerms: [{alias: al2023@latest}], tags: *bad}}}
    - {name: one, type: "aws:ec2/tag:Tag", inputs: {resourceId: vol-0abc, key: Team, value: x}}
    - {name: two, type: "aws:autoscaling/tag:Tag", inputs: {autoscalingGroupName: g, tag: {key: Team, value: x, propagateAtLaunch: true}}}
  want:
    - 'lt advisory: tags.Team: the tag policy does not allow'
    - 'lt mandatory: tagSpecifications[0].tags.Team'
    - 'lt mandatory: on ec2:volume'
    - 'kept advisory: AWS will report it'
    - 'vm mandatory: rootBlockDevice.tags.Team'
    - 'batch mandatory: on ec2:instance'
    - 'class mandatory: spec.tags.Team'
    - 'one mandatory: on ec2:volume;'
    - 'two mandatory: every launch will fail'
- name: a template's value that every group overrides never lands
  config: *enforced
  resources:
    - {name: safe, type: LaunchTemplate, inputs: {name: safe, tagSpecifications: &spec [{resourceType: instance, tags: {Team: x}}]}}
    - {name: shared, type: LaunchTemplate, inputs: {name: shared, tagSpecifications: *spec}}
    - {name: a, type: Group, inputs: {launchTemplate: {name: safe}, tags: &web [{key: Team, value: web, propagateAtLaunch: true}]}}
    - {name: b, type: Group, inputs: {launchTemplate: {name: shared}, tags: *web}}
    - {name: c, type: NodeGroup, inputs: {launchTemplate: {name: shared}}}
  want: ['safe advisory: AWS will report it', 'shared mandatory: every launch will fail']
- name: provider defaults count, on an instance's volumes too
  config: {org-tag-policy: {policy: {tags: {team: {tag_key: Team, tag_value: [web], enforced_for: ["ec2:volume", "s3:bucket"]}}}}}
  resources:
    - {name: p, type: Provider, inputs: {defaultTags: {tags: {Team: x}}}}
    - {name: a, type: Bucket, provider: p}
    - {name: b, type: Bucket, provider: p, inputs: {tags: {Team: web}}}
    - {name: c, type: Instance, provider: p}
    - {name: d, type: Instance, provider: p, inputs: {volumeTags: {Team: web}}}
  want: ["a mandatory: (from the provider's defaultTags)", 'c mandatory: on ec2:volume', 'd advisory: AWS will report it']
- name: required keys
  config:
    org-tag-policy:
      policy: {tags: {team: {tag_key: Team, report_required_tag_for: ["s3:ALL_SUPPORTED", "iam:policy"]}, env: {report_required_tag_for: ["iam:role"]}}}
  resources:
    - {name: a, type: Bucket}
    - {name: b, type: Bucket, inputs: {tags: {team: x}}}
    - {name: c, type: Role, inputs: {tags: {Env: x}}}
    - {name: d, type: "aws:iam/policy:Policy"}
    - {name: e, type: Vpc}
  want:
    - 'a mandatory: missing required key "Team" of the tag policy'
    - 'b mandatory: AWS will report the required key as missing'
    - 'c advisory: wrong case'
    - 'd advisory: missing required key "Team"'
- name: required keys of what is launched
  config: {org-tag-policy: {policy: {tags: {team: {tag_key: Team, report_required_tag_for: ["ec2:instance", "ec2:volume"]}}}}}
  resources:
    - {name: both, type: LaunchTemplate, inputs: {name: both, tagSpecifications: [{resourceType: instance, tags: &team {Team: a}}, {resourceType: volume, tags: *team}]}}
    - {name: bare, type: LaunchTemplate, inputs: {name: bare, blockDeviceMappings: [{deviceName: /dev/xvda, ebs: {volumeSize: 20}}]}}
    - {name: a, type: Group, inputs: {launchTemplate: {name: both}}}
    - {name: b, type: Group, inputs: {launchTemplate: {name: bare}, tags: [{key: Team, value: a, propagateAtLaunch: true}]}}
    - {name: c, type: NodeGroup, inputs: {tags: *team}}
    - {name: d, type: Instance, inputs: {launchTemplate: {name: both}}}
    - {name: e, type: Instance, inputs: {tags: *team}}
    - {name: f, type: Instance, inputs: {volumeTags: *team}}
    - {name: g, type: Group, inputs: {launchTemplate: {name: elsewhere}}}
    - {name: h, type: "kubernetes:eks.amazonaws.com/v1:NodeClass", inputs: {spec: {role: r}}}
    - {name: i, type: &batch "aws:batch/computeEnvironment:ComputeEnvironment", inputs: {computeResources: {type: EC2}}}
    - {name: j, type: *batch, inputs: {computeResources: {type: FARGATE}}}
    - {name: k, type: "aws:ec2/spotFleetRequest:SpotFleetRequest", inputs: {launchSpecifications: [{tags: *team}, {ami: ami-1}]}}
  want:
    - 'i mandatory: computeResources.tags: its instances will launch without'
    - 'i advisory: its volumes'
    - 'k mandatory: each of its launch specifications'
    - 'k advisory: its volumes'
    - "b mandatory: its volumes will launch without key \"Team\", which the tag policy requires; a group's tags never reach volumes"
    - 'c mandatory: its instances will launch without'
    - 'c mandatory: its volumes will launch without'
    - 'e advisory: tag its root volume'
    - 'f mandatory: tags: missing required key "Team"'
    - 'h mandatory: spec.tags: missing required key "Team"'
  unchecked: [not in this stack, not in this stack]
