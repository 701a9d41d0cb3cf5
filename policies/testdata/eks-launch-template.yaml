- name: the instance type is set in both places
  resources:
    - {name: template, type: "aws:ec2/launchTemplate:LaunchTemplate", inputs: {name: nodes, instanceType: m7i.large}}
    - {name: nodes, type: "aws:eks/nodeGroup:NodeGroup", inputs: {launchTemplate: {name: nodes, version: "1"}, instanceTypes: [m7i.large]}}
  want: ['nodes mandatory: instanceTypes: it is set, and template "template" sets instanceType']
- name: on the group
  unchecked: [not in this stack, not in this stack, not in this stack]
  resources:
    - {name: a, type: NodeGroup, inputs: {launchTemplate: {id: !unknown x}, diskSize: 50, remoteAccess: {ec2SshKey: a}}}
    - {name: b, type: NodeGroup, inputs: {launchTemplate: {id: lt-1, name: a, version: $Default}}}
    - {name: c, type: "aws-native:eks:Nodegroup", inputs: {amiType: CUSTOM}}
    - {name: d, type: NodeGroup, inputs: {diskSize: 50, remoteAccess: {ec2SshKey: a}}}
    - {name: e, type: NodeGroup, inputs: {launchTemplate: {id: lt-1, version: $Latest}}, ignoreChanges: [launchTemplate.version]}
  want: ['a mandatory: diskSize', 'a mandatory: remoteAccess', 'b mandatory: both id and name', 'b advisory: "$Default"', 'c mandatory: CUSTOM needs']
- name: in the template, once for two groups
  resources:
    - &forbidden
      name: lt
      type: LaunchTemplate
      inputs:
        name: lt
        iamInstanceProfile: {arn: !unknown x}
        instanceInitiatedShutdownBehavior: terminate
        hibernationOptions: {configured: true}
        instanceRequirements: {vcpuCount: {min: 2}}
        instanceMarketOptions: {marketType: spot}
        vpcSecurityGroupIds: [sg-1]
        networkInterfaces: [{subnetId: subnet-1, securityGroups: [sg-2]}]
    - {name: a, type: NodeGroup, inputs: {launchTemplate: {name: lt, version: "1"}}}
    - {name: b, type: NodeGroup, inputs: {launchTemplate: {name: lt, version: "1"}}}
  want: ['lt mandatory: iamInstanceProfile', 'lt mandatory: Shutdown', 'lt mandatory: hibernation', 'lt mandatory: instanceRequirements', 'lt advisory: capacityType', 'lt mandatory: subnetId', 'lt mandatory: security groups']
- {name: only the rule on security groups binds a plain group, resources: [*forbidden, {name: a, type: Group, inputs: {launchTemplate: {name: lt, version: $Latest}}}], want: ["lt mandatory: security groups"]}
- name: beside an image
  userData: "@CLUSTER@"
  resources:
    - {name: a, type: NodeGroup, inputs: {launchTemplate: {id: lt-1}, version: "1.31", releaseVersion: a, amiType: AL2023_x86_64_STANDARD}, dependsOn: {launchTemplate: [lt]}}
  want: ['a mandatory: version: it is set', 'a mandatory: releaseVersion', 'a mandatory: amiType']
- name: what EKS fills in is not what the program set
  userData: "@CLUSTER@"
  resources:
    - name: a
      type: NodeGroup
      inputs: {launchTemplate: {id: lt-1, version: "1"}}
      outputs: {launchTemplate: {id: lt-1, name: a, version: "1"}, version: "1.31", releaseVersion: ami-1, amiType: CUSTOM, diskSize: 20}
      dependsOn: {launchTemplate: [lt]}
- name: CUSTOM with no image, and dropping the image
  resources:
    - {name: lt, type: LaunchTemplate, inputs: {name: lt}}
    - {name: a, type: NodeGroup, inputs: {launchTemplate: {name: lt, version: "1"}, amiType: CUSTOM}}
    - {name: b, type: NodeGroup, inputs: {launchTemplate: {name: lt, version: !unknown x}}, outputs: {amiType: CUSTOM}}
  want: ['a mandatory: names no image', 'b advisory: adds or drops the image']
- name: aws-native
  resources:
    - {name: lt, type: "aws-native:ec2:LaunchTemplate", inputs: {launchTemplateName: lt, launchTemplateData: {iamInstanceProfile: {name: a}}}}
    - {name: a, type: "aws-native:eks:Nodegroup", inputs: {launchTemplate: {name: lt}}}
  want: ['lt mandatory: launchTemplateData.iamInstanceProfile']
- name: unknown settings
  resources:
    - {name: lt, type: LaunchTemplate, inputs: {name: lt, imageId: !unknown x, instanceType: !unknown x}}
    - {name: a, type: NodeGroup, inputs: {launchTemplate: {name: lt}, version: "1.31", instanceTypes: [a]}}
  unchecked: ['imageId: the value is not known yet', 'instanceType: the value']
- name: a group that is pinned while its template changes
  resources:
    - {name: lt, type: LaunchTemplate, inputs: {name: lt, instanceType: m7i.large}, outputs: {id: lt-1, latestVersion: !unknown x, defaultVersion: 1}}
    - {name: a, type: NodeGroup, inputs: {launchTemplate: {name: lt, version: "1"}, instanceTypes: [m6i.large]}}
    - {name: b, type: NodeGroup, inputs: {launchTemplate: {name: lt, version: !unknown x}, instanceTypes: [m6i.large]}}
  want: ['b mandatory: instanceTypes']
  unchecked: [pinned to a version]
- name: versions that an import filled in
  userData: "@CLUSTER@"
  resources:
    - {name: a, type: NodeGroup, inputs: {launchTemplate: {id: lt-1}, version: "1.33", amiType: CUSTOM}, outputs: {status: ACTIVE}, dependsOn: {launchTemplate: [lt]}}
  want: ['a advisory: version: it is set']
- name: security groups beside a network interface, for any launch
  resources:
    - {name: lt, type: LaunchTemplate, inputs: {name: lt, vpcSecurityGroupIds: [sg-1], networkInterfaces: [{associatePublicIpAddress: "true"}]}}
    - {name: a, type: Group, inputs: {launchTemplate: {name: lt, version: $Latest}}}
  want: ['lt advisory: move them to the network interface']
