- name: it is advisory while required-tags is
  config: {required-tags: {keys: [Owner], enforcementLevel: advisory}, tag-propagation: {enforcementLevel: mandatory}}
  resources: [{name: nodes, type: NodeGroup, inputs: {tags: {Owner: payments}}}]
  want: ['nodes advisory: will launch without key "Owner"']
- name: scopes for instances and exemptions hold
  config:
    required-tags:
      scopes: [{types: ["aws:ec2/instance:Instance"], keys: [Patch]}, {types: ["aws:s3/*"], keys: [Data]}]
      exempt: [{resources: ["*::old"], keys: [Patch], until: "2999-01-01", reason: OPS-2}]
  resources: [{name: new, type: Group, inputs: {maxSize: 1}}, {name: old, type: Group, inputs: {maxSize: 1}}]
  want: ['new mandatory: will launch without key "Patch";']
