- name: a node group's tags do not reach its nodes
  config:
    required-tags: {keys: [Owner]}
  resources:
    - {name: nodes, type: "aws:eks/nodeGroup:NodeGroup", inputs: {tags: {Owner: payments}}}
  want: ['nodes mandatory: its instances will launch without key "Owner"']
- name: links by id, by name and by dependency
  config: &only {required-tags: {keys: [Owner], enforcementLevel: disabled}}
  resources:
    - {name: lt, type: LaunchTemplate, inputs: {namePrefix: a}, outputs: {id: lt-1, name: a123}}
    - {name: byid, type: Group, inputs: {launchTemplate: {id: lt-1}}}
    - {name: byname, type: NodeGroup, inputs: {launchTemplate: {name: a123, version: "1"}}}
    - {name: preview, type: Group, inputs: {launchTemplate: {id: !unknown x}}, dependsOn: {launchTemplate: [lt]}}
    - {name: other, type: Group, inputs: {launchTemplate: {id: lt-2}}, dependsOn: {launchTemplate: [lt]}}
  want: ['byid mandatory: without', 'byname mandatory: template "lt"', 'preview mandatory: without']
  unchecked: not in this stack
- name: every way to reach an instance
  config: *only
  resources:
    - {name: tagged, type: LaunchTemplate, inputs: {name: tagged, tagSpecifications: [{resourceType: instance, tags: {Owner: a}}]}}
    - {name: a, type: Group, inputs: {launchTemplate: {name: tagged}}}
    - {name: b, type: Group, inputs: {launchConfiguration: old, tags: [{key: Owner, value: a, propagateAtLaunch: true}]}}
    - {name: c, type: NodeGroup, inputs: {clusterName: a}, outputs: {resources: [{autoscalingGroups: [{name: eks-c}]}]}}
    - {name: ctag, type: "aws:autoscaling/tag:Tag", inputs: {autoscalingGroupName: eks-c, tag: &t {key: Owner, value: a, propagateAtLaunch: true}}}
    - {name: d, type: NodeGroup, inputs: {clusterName: a}}
    - {name: dtag, type: "aws:autoscaling/tag:Tag", inputs: {autoscalingGroupName: !unknown x, tag: *t}, dependsOn: {autoscalingGroupName: [d]}}
    - {name: native, type: "aws-native:ec2:LaunchTemplate", inputs: {launchTemplateData: {tagSpecifications: [{resourceType: instance, tags: [{key: Owner, value: a}]}]}}, outputs: {launchTemplateId: lt-9}}
    - {name: e, type: "aws-native:autoscaling:AutoScalingGroup", inputs: {launchTemplate: {launchTemplateId: lt-9}}}
    - {name: read, type: LaunchTemplate, outputs: {id: lt-8, tagSpecifications: [{resourceType: instance, tags: {Owner: a}}]}}
    - {name: f, type: Group, inputs: {launchTemplate: {id: lt-8}}}
- name: what does not reach one
  config: *only
  resources:
    - {name: lt, type: LaunchTemplate, inputs: {name: lt, tags: {Owner: a}, tagSpecifications: [{resourceType: volume, tags: {Owner: a}}]}}
    - {name: tagged, type: LaunchTemplate, inputs: {name: tagged, tagSpecifications: [{resourceType: instance, tags: {Owner: a}}]}}
    - {name: a, type: Group, inputs: {launchTemplate: {name: lt}, tags: [{key: Owner, value: a, propagateAtLaunch: false}]}}
    - name: b
      type: Group
      inputs: {mixedInstancesPolicy: {launchTemplate: {launchTemplateSpecification: {launchTemplateName: tagged}, overrides: [{launchTemplateSpecification: {launchTemplateName: lt}}]}}}
    - {name: lc, type: "aws:ec2/launchConfiguration:LaunchConfiguration", inputs: {name: lc}}
    - {name: c, type: Group, inputs: {launchConfiguration: lc}}
  want: ['a mandatory: without', 'b mandatory: without', 'c mandatory: without']
- name: a pinned version is not the template as it stands
  config: *only
  resources:
    - {name: lt, type: LaunchTemplate, inputs: {name: lt}, outputs: {latestVersion: 3, defaultVersion: 1}}
    - {name: a, type: Group, inputs: {launchTemplate: {name: lt, version: "2"}}}
    - {name: b, type: Group, inputs: {launchTemplate: {name: lt}}}
    - {name: c, type: Group, inputs: {launchTemplate: {name: lt, version: $Latest}}}
  want: ['c mandatory: without']
  unchecked: [earlier version, earlier version]
- name: the same name in another region is another template
  config: *only
  resources:
    - {name: west, type: Provider, inputs: {region: eu-west-1}}
    - {name: north, type: Provider, inputs: {region: eu-north-1}}
    - {name: lt, type: LaunchTemplate, provider: west, inputs: {name: lt}}
    - {name: a, type: Group, provider: north, inputs: {launchTemplate: {name: lt}}}
  unchecked: not in this stack
- name: unknown tags, and required-tags' exclusions
  config: {required-tags: {keys: [Owner], enforcementLevel: disabled, exclude: ["*::b"]}}
  resources:
    - {name: lt, type: LaunchTemplate, inputs: {name: lt, tagSpecifications: [{resourceType: instance, tags: !unknown x}]}}
    - {name: a, type: Group, inputs: {launchTemplate: {name: lt}}}
    - {name: b, type: NodeGroup, inputs: {clusterName: a}}
  unchecked: not known yet
