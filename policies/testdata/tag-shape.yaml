- name: a tagger gave an autoscaling Group a map
  resources:
    - {name: workers, type: "aws:autoscaling/group:Group", inputs: {tags: {Owner: payments}}}
  want: ['workers mandatory: tags: got a map, but an autoscaling Group takes a list of {key, value, propagateAtLaunch}']
- name: right forms
  resources:
    - {name: a, type: Group, inputs: {tags: [{key: Marker, value: "", propagateAtLaunch: false, __defaults: []}, {key: B, value: b, propagateAtLaunch: "true"}]}}
    - {name: b, type: Vpc, inputs: {tags: {A: a, Count: 3, Left: null, __defaults: []}}}
    - {name: c, type: "aws-native:s3:Bucket", inputs: {tags: [{key: A, value: a}]}}
    - {name: d, type: "aws-native:ssm:Parameter", inputs: {tags: {A: a}}}
    - {name: e, type: "aws-native:efs:FileSystem", inputs: {fileSystemTags: [{key: A, value: a}]}}
    - {name: f, type: "aws-native:appstream:AppBlock", inputs: {tags: [{tagKey: A, tagValue: a}]}}
    - {name: g, type: "aws-native:glue:Job", inputs: {tags: {A: a}}}
    - {name: h, type: "azure:core/resourceGroup:ResourceGroup", inputs: {tags: [1]}}
- name: filters are not tags
  resources:
    - {name: a, type: "aws:devopsguru/resourceCollection:ResourceCollection", inputs: {tags: {appBoundaryKey: a, tagValues: [b]}}}
    - {name: b, type: "aws:s3/bucketMetric:BucketMetric", inputs: {filter: {tags: {"aws:a": b}}}}
    - {name: c, type: Provider, inputs: {assumeRole: {tags: {"aws:a": b}}}}
- name: wrong containers
  resources:
    - {name: a, type: Vpc, inputs: {tags: [{key: A, value: a}]}}
    - {name: b, type: "aws-native:eks:Cluster", inputs: {tags: {A: a}}}
    - {name: c, type: "aws-native:eks:Nodegroup", inputs: {tags: [{key: A, value: a}]}}
    - {name: d, type: Vpc, inputs: {tags: !secret Owner=a}}
    - {name: e, type: LaunchTemplate, inputs: {tagSpecifications: [{resourceType: instance, tags: [a]}]}}
    - {name: f, type: "aws-native:ec2:LaunchTemplate", inputs: {launchTemplateData: {tagSpecifications: [{resourceType: instance, tags: {A: a}}]}}}
    - {name: g, type: LaunchTemplate, inputs: {tagSpecifications: {resourceType: instance}}}
  want:
    - 'a mandatory: got a list, but an ec2 Vpc takes a map of strings'
    - 'b mandatory: takes a list of {key, value}'
    - 'c mandatory: takes a map'
    - 'd mandatory: got a string'
    - 'e mandatory: tagSpecifications[0].tags: got a list'
    - 'f mandatory: launchTemplateData.tagSpecifications[0].tags: got a map'
    - 'g mandatory: tagSpecifications: got a map'
- name: wrong entries
  resources:
    - {name: a, type: Group, inputs: {tags: [{key: A, value: a}]}}
    - {name: b, type: Group, inputs: {tags: [{key: A, value: a, propagate_at_launch: true}]}}
    - {name: c, type: Group, inputs: {tags: [Owner]}}
    - {name: d, type: Group, inputs: {tags: [{key: A, value: a, propagateAtLaunch: maybe}]}}
    - {name: e, type: "aws-native:s3:Bucket", inputs: {tags: [{Key: A, Value: a}]}}
    - {name: f, type: "aws-native:autoscaling:AutoScalingGroup", inputs: {tags: [{key: A, value: a}]}}
    - {name: g, type: Role, inputs: {tags: {Teams: {a: b}}}}
    - {name: h, type: "aws-native:s3:Bucket", inputs: {tags: [{key: A}]}}
  want:
    - 'a mandatory: no field "propagateAtLaunch"'
    - 'b mandatory: did you mean "propagateAtLaunch"?'
    - 'c mandatory: tags[0]: got a string'
    - 'd mandatory: takes true or false'
    - 'e mandatory: did you mean "key"?'
    - 'f mandatory: no field "propagateAtLaunch"'
    - 'g mandatory: tags.Teams: got a map'
    - 'h advisory: no field "value"'
- name: repeated keys
  resources:
    - {name: a, type: "aws-native:s3:Bucket", inputs: {tags: [{key: A, value: a}, {key: A, value: a}]}}
    - {name: b, type: Group, inputs: {tags: [{key: A, value: a, propagateAtLaunch: true}, {key: A, value: b, propagateAtLaunch: true}]}}
    - {name: c, type: Group, inputs: {tags: [{key: A, value: a, propagateAtLaunch: true}, {key: A, value: a, propagateAtLaunch: true}]}}
  want: ['a mandatory: is also at tags[0]', 'b advisory: is also at tags[0]']
- name: whether a type takes tags depends on the provider's version
  resources:
    - {name: v6, type: Provider, inputs: {version: 6.83.4}}
    - {name: v7, type: Provider, inputs: {version: 7.48.0}}
    - {name: v9, type: Provider, inputs: {version: 9.0.0}}
    - {name: old, type: "aws:s3/accessPoint:AccessPoint", provider: v6, inputs: {tags: {A: a}}}
    - {name: new, type: "aws:s3/accessPoint:AccessPoint", provider: v7, inputs: {tags: {A: a}}}
    - {name: any, type: "aws:s3/accessPoint:AccessPoint", inputs: {tags: {A: a}}}
    - {name: future, type: "aws:iam/group:Group", provider: v9, inputs: {tags: {A: a}}}
    - {name: novel, type: "aws:novel/thing:Thing", inputs: {tags: [a]}}
    - {name: renamed, type: "aws-native:route53:HostedZone", inputs: {tags: [{key: A, value: a}]}}
    - {name: number, type: Vpc, provider: v7, inputs: {tags: {Count: 3}}}
  want: ['old mandatory: takes no tags', 'renamed mandatory: move them to hostedZoneTags', 'number advisory: v7 turns it into an empty value']
  unchecked: [does not know whether, does not know whether]
- name: unknown values
  resources:
    - {name: a, type: Group, inputs: {tags: !unknown x}}
    - {name: b, type: Group, inputs: {tags: [!unknown x, {key: !unknown x, value: !unknown x, propagateAtLaunch: !unknown x}]}}
    - {name: c, type: Group, inputs: {tags: !encrypted ""}}
  unchecked: [encrypted secret, 'tags: the value is not known yet', 'tags[0]: the value is not known yet']
- name: volume tags in two forms
  resources:
    - {name: a, type: Instance, inputs: {volumeTags: {A: a}, rootBlockDevice: {tags: {A: a}}}}
    - {name: b, type: Instance, inputs: {volumeTags: {A: a}, rootBlockDevice: {volumeSize: 8, tags: {__defaults: []}}}}
  want: ['a mandatory: conflicts with rootBlockDevice.tags']
- name: specifications for what no launch creates
  resources:
    - {name: a, type: LaunchTemplate, inputs: {tagSpecifications: [{resourceType: instances, tags: {A: a}}]}}
    - {name: b, type: LaunchTemplate, inputs: {tagSpecifications: [{resourceType: elastic-gpu, tags: {A: a}}]}}
    - {name: c, type: LaunchTemplate, inputs: {networkInterfaces: [{networkInterfaceId: eni-1}], tagSpecifications: [{resourceType: network-interface, tags: {A: a}}]}}
    - {name: d, type: LaunchTemplate, inputs: {networkInterfaces: [{networkInterfaceId: eni-1}, {deviceIndex: 1}], tagSpecifications: [{resourceType: network-interface, tags: {A: a}}]}}
    - {name: e, type: "aws-native:ec2:LaunchTemplate", inputs: {tagSpecifications: [{resourceType: instance, tags: []}, {resourceType: launch-template, tags: []}]}}
    - {name: f, type: LaunchTemplate, inputs: {tagSpecifications: [{resourceType: volume, tags: {A: a}}, {resourceType: volume, tags: {B: b}}]}}
    - {name: g, type: "aws:batch/computeEnvironment:ComputeEnvironment", inputs: {computeResources: {type: FARGATE, tags: {A: a}}}}
  want:
    - 'a mandatory: did you mean "instance"?'
    - 'b mandatory: elastic GPU'
    - 'c mandatory: only attaches existing ones'
    - 'e mandatory: takes only "launch-template"'
    - 'f advisory: listed twice'
    - 'g advisory: Fargate'
- name: Spot request tags need every launch to be Spot
  resources:
    - {name: spot, type: LaunchTemplate, inputs: {name: spot, instanceMarketOptions: {marketType: spot}, tagSpecifications: &s [{resourceType: spot-instances-request, tags: {A: a}}]}}
    - {name: a, type: Group, inputs: {launchTemplate: {name: spot}}}
    - {name: allspot, type: LaunchTemplate, inputs: {name: allspot, tagSpecifications: *s}}
    - {name: b, type: Group, inputs: {mixedInstancesPolicy: {instancesDistribution: {onDemandPercentageAboveBaseCapacity: 0}, launchTemplate: {launchTemplateSpecification: {launchTemplateName: allspot}}}}}
    - {name: mixed, type: LaunchTemplate, inputs: {name: mixed, tagSpecifications: *s}}
    - {name: c, type: Group, inputs: {mixedInstancesPolicy: {instancesDistribution: {onDemandBaseCapacity: 1}, launchTemplate: {launchTemplateSpecification: {launchTemplateName: mixed}}}}}
    - {name: unused, type: LaunchTemplate, inputs: {tagSpecifications: *s}}
  want: ['mixed mandatory: group "c" launches On-Demand']
- name: provider settings
  resources:
    - {name: bare, type: Provider, inputs: {defaultTags: '{"Owner":"a"}'}}
    - {name: text, type: Provider, inputs: {defaultTags: not JSON}}
    - {name: empty, type: Provider, inputs: {defaultTags: '{"tags":null}'}}
    - {name: ignoring, type: Provider, inputs: {defaultTags: {tags: {A: a}}, ignoreTags: '{"keyPrefixes":["kubernetes.io/"]}'}}
    - {name: vpc, type: Vpc, provider: ignoring, inputs: {tags: {kubernetes.io/role: a}}}
  want: ['bare advisory: not in a map under `tags`', 'text advisory: not in a map', 'vpc advisory: ignoreTags covers key']
- name: a separate tag on a managed parent
  resources:
    - {name: vpc, type: Vpc, inputs: {cidrBlock: a}, outputs: {id: vpc-1}}
    - {name: a, type: "aws:ec2/tag:Tag", inputs: {resourceId: vpc-1, key: A, value: a}, dependsOn: {resourceId: [vpc]}}
    - {name: b, type: "aws:ec2/tag:Tag", inputs: {resourceId: sg-1, key: A, value: a}, dependsOn: {resourceId: [vpc]}}
    - {name: lenient, type: Vpc, inputs: {cidrBlock: a}, outputs: {id: vpc-2}, ignoreChanges: [tags]}
    - {name: c, type: "aws:ec2/tag:Tag", inputs: {resourceId: vpc-2, key: A, value: a}, dependsOn: {resourceId: [lenient]}}
    - {name: asg, type: Group, inputs: {name: asg}, outputs: {tags: [{key: A, value: a, propagateAtLaunch: true}]}}
    - {name: d, type: "aws:autoscaling/tag:Tag", inputs: {autoscalingGroupName: asg, tag: {key: A, value: a, propagateAtLaunch: true}}}
  want: ['a advisory: on "vpc"', 'd advisory: on "asg"']
