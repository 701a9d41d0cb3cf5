- name: a commit in a template that a node group follows
  resources:
    - name: workers
      type: "aws:ec2/launchTemplate:LaunchTemplate"
      inputs:
        name: workers
        tags: {GitCommit: 1f3fe75}
        tagSpecifications: [{resourceType: instance, tags: &volatile {GitCommit: 1f3fe75}}, {resourceType: volume, tags: *volatile}]
    - {name: nodes, type: "aws:eks/nodeGroup:NodeGroup", inputs: {launchTemplate: {name: workers, version: "1"}}}
  want: ['workers advisory: each new value rolls the nodes of "nodes"']
- name: where a new value rolls nodes, and where it does not
  resources:
    - {name: lazy, type: LaunchTemplate, inputs: {name: lazy, tagSpecifications: &spec [{resourceType: instance, tags: {Stamp: "2026-01-02T10:00:00Z"}}]}}
    - {name: eager, type: LaunchTemplate, inputs: {name: eager, tagSpecifications: *spec}}
    - {name: a, type: Group, inputs: {launchTemplate: {name: lazy}, tags: &build [{key: BuildNumber, value: "41", propagateAtLaunch: true}]}}
    - {name: b, type: Group, inputs: {launchTemplate: {name: eager, version: "1"}, instanceRefresh: {strategy: Rolling, triggers: [tag]}, tags: *build}}
    - name: class
      type: "kubernetes:karpenter.k8s.aws/v1:EC2NodeClass"
      inputs:
        spec:
          role: r
          amiSelectorTerms: &ami [{alias: al2023@latest}]
          tags: {Source: 1f3fe75f65736dbeb817e507db781ca9f7646dba, CreatedAt: "2020-01-01T00:00:00Z", Commitment: 3y, Commit: none, Cost: "4100"}
  want: ['eager advisory: rolls the nodes of "b"', 'b advisory: starts an instance refresh', 'class advisory: "Source" looks as if']
- name: a node class takes a map of strings
  resources:
    - {name: a, type: &class "kubernetes:karpenter.k8s.aws/v1:EC2NodeClass", inputs: {spec: {role: r, amiSelectorTerms: *ami, tags: [{key: A, value: b}]}}}
    - {name: b, type: *class, inputs: {spec: {role: r, amiSelectorTerms: *ami, tags: {Cost: 4100}}}}
  want: ['a mandatory: got a list, but a node class takes a map', 'b mandatory: got a number']
