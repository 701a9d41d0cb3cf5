- name: Graviton under an AMI type for x86
  resources: [{name: ng, type: NodeGroup, inputs: {amiType: AL2023_x86_64_STANDARD, instanceTypes: [m7i.large, c7g.xlarge]}}]
  want: ['ng advisory: instanceTypes[1]: instance type "c7g.xlarge" is ARM_64, but the node group''s AMI type is x86_64']
- name: only what is proven blocks
  config: {eks-node-group: {enforcementLevel: mandatory}}
  resources:
    - {name: proven, type: NodeGroup, inputs: {amiType: AL2_ARM_64, version: "1.33", instanceTypes: [t3.small], taints: [{key: a, effect: NoExecute}]}}
    - {name: unproven, type: NodeGroup, inputs: {instanceTypes: [t4g.small], capacityType: NOVEL, labels: {a: ""}}}
  want:
    - 'proven mandatory: is x86_64'
    - 'proven mandatory: has no AMI'
    - 'proven mandatory: did you mean "NO_EXECUTE"?'
    - 'unproven advisory: default AMI type'
    - 'unproven advisory: no value "NOVEL"'
    - 'unproven advisory: is empty'
- name: inputs that fit
  resources:
    - name: ng
      type: NodeGroup
      inputs:
        amiType: BOTTLEROCKET_ARM_64_NVIDIA
        version: "1.33"
        capacityType: SPOT
        instanceTypes: [g5g.xlarge]
        labels: {team: web}
        taints: [{key: node-role.kubernetes.io/gpu, effect: NO_SCHEDULE}, {key: node-role.kubernetes.io/gpu, value: "", effect: NO_EXECUTE}]
- name: Graviton under the default AMI type
  resources: [{name: ng, type: NodeGroup, inputs: {instanceTypes: [t4g.medium]}}]
  want: ["ng advisory: EKS's default AMI type is x86_64"]
- name: an imported group, whose AMI type is an output
  resources: [{name: ng, type: NodeGroup, inputs: {instanceTypes: [t4g.medium]}, outputs: {amiType: AL2023_ARM_64_STANDARD}}]
- name: an AMI type for ARM with the default instance type
  resources: [{name: ng, type: NodeGroup, inputs: {amiType: AL2023_ARM_64_STANDARD}}]
  want: ['ng advisory: EKS takes t3.medium']
- name: the template's instance type
  resources:
    - {name: lt, type: LaunchTemplate, inputs: {instanceType: m6i.large}}
    - {name: ng, type: NodeGroup, inputs: {amiType: AL2023_ARM_64_STANDARD, launchTemplate: {id: lt-1}}, dependsOn: {launchTemplate: [lt]}}
  want: ['lt advisory: instanceType: instance type "m6i.large" is x86_64']
- name: an image of one's own may be for any processor
  resources:
    - {name: lt, type: LaunchTemplate, inputs: {imageId: !unknown x}}
    - {name: ng, type: NodeGroup, inputs: {instanceTypes: [m7g.large], launchTemplate: {id: lt-1}}, dependsOn: {launchTemplate: [lt]}}
- name: an instance type that the model lacks
  resources: [{name: ng, type: NodeGroup, inputs: {amiType: AL2023_x86_64_STANDARD, instanceTypes: [m99g.large, !unknown x]}}]
  unchecked: [architecture of this instance type is not known, not known yet]
- name: AL2 after its last release
  resources: [{name: ng, type: NodeGroup, inputs: {amiType: AL2_x86_64, version: "1.33"}}]
  want: ['ng advisory: Kubernetes 1.33 has no AMI of type "AL2_x86_64"']
- name: the cluster's version counts where the group has none
  resources:
    - {name: c, type: Cluster, inputs: {name: shop, version: "1.34"}}
    - {name: new, type: NodeGroup, inputs: {clusterName: shop, amiType: WINDOWS_CORE_2025_x86_64}}
    - {name: behind, type: NodeGroup, inputs: {clusterName: shop, amiType: AL2_x86_64}, outputs: {version: "1.32"}}
  want: ['new advisory: Kubernetes 1.34 has no AMI']
- name: values that the API does not have
  resources: [{name: ng, type: "aws-native:eks:Nodegroup", inputs: {amiType: AL2023_x86_64_standard, capacityType: RESERVED, taints: [{key: a, effect: NoSchedule}]}}]
  want: ['ng advisory: did you mean "AL2023_x86_64_STANDARD"?', 'ng advisory: use one of ON_DEMAND', 'ng advisory: did you mean "NO_SCHEDULE"?']
- name: labels that only the API refuses
  resources:
    - name: ng
      type: NodeGroup
      inputs: {labels: {ingress: "", eks.amazonaws.com/team: web, platform.infrastructure.engineering.example.com/workload-classification: a}}
  want: ["ng advisory: the label's value is empty", 'ng advisory: EKS keeps for itself', "ng advisory: the label's key has 71 characters"]
- name: taints that no node can have
  resources: [{name: ng, type: NodeGroup, inputs: {taints: [{key: a, value: b, effect: NO_SCHEDULE}, {key: a, value: c, effect: NO_SCHEDULE}, {key: a b, effect: NO_EXECUTE}]}}]
  want: ['ng advisory: taints[1]: taint "a" has the key and the effect of an earlier one', 'ng advisory: has an invalid name']
