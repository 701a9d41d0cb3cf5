- name: at level advisory, the policy says what it would add
  config:
    auto-tag: {enforcementLevel: advisory, tags: {Owner: payments, Stack: "${project}/${stack}"}}
  resources:
    - {name: network, type: "aws:ec2/vpc:Vpc", inputs: {tags: {Name: shop}}}
  want: ['network advisory: tags: would add "Owner"="payments", "Stack"="shop/dev"']
- name: at level mandatory it blocks
  config: {auto-tag: {enforcementLevel: mandatory, tags: {Owner: payments}}}
  resources: [{name: vpc, type: Vpc}]
  want: ['vpc mandatory: would add "Owner"']
- name: all sets its level too
  config: {all: {enforcementLevel: advisory}, auto-tag: {tags: {Owner: payments}}}
  resources: [{name: vpc, type: Vpc}]
  want: ['vpc advisory: would add "Owner"']
- name: at level remediate there is nothing to report
  config: {auto-tag: {tags: {Owner: payments}}}
  resources: [{name: vpc, type: Vpc}]
- name: idle without tags
  config: {auto-tag: {enforcementLevel: mandatory}}
  resources: [{name: vpc, type: Vpc}]
- name: ignoreChanges is honoured
  config: {auto-tag: {enforcementLevel: mandatory, tags: {Owner: payments, Team: a}}}
  resources:
    - {name: whole, type: Vpc, ignoreChanges: [tags]}
    - {name: one, type: Vpc, ignoreChanges: ['tags["Owner"]']}
    - {name: star, type: Vpc, ignoreChanges: ["*"]}
    - {name: list, type: Group, ignoreChanges: ["tags[0]"]}
  want: ['one mandatory: would add "Team"="a";']
  unchecked: [&whole 'not tagged: ignoreChanges covers it', 'key "Owner" is left as it is: ignoreChanges', *whole, *whole]
- name: a variable with no value is reported once and never written
  config: {auto-tag: {enforcementLevel: advisory, tags: {Org: "${organization}", Typo: "${stak}", Literal: "$${stack}"}}}
  resources: [{name: a, type: Vpc}]
  want:
    - 'a advisory: would add "Literal"="${stack}";'
    - 'shop-dev advisory: "${organization}" has no value'
    - 'shop-dev advisory: "${stak}" is not a variable'
- name: a tag that the service refuses blocks
  config: {auto-tag: {tags: {Dept: R&D}}}
  resources: [{name: role, type: Role}, {name: vpc, type: Vpc}]
  want: ['role mandatory: "Dept" holds "&", which IAM does not allow']
- name: a conflict can be an error
  config: {auto-tag: {tags: {Owner: payments}, onConflict: error}}
  resources: [{name: vpc, type: Vpc, inputs: {tags: {Owner: search}}}]
  want: ['vpc mandatory: "search" on the resource and "payments" in the auto-tags']
- name: include and exclude
  config: {auto-tag: {enforcementLevel: advisory, tags: {Owner: a}, include: ["aws:ec2/*"], exclude: ["*::legacy"]}}
  resources: [{name: role, type: Role}, {name: legacy, type: Vpc}, {name: vpc, type: Vpc}]
  want: ['vpc advisory: would add']
- name: every option reaches the merge
  config:
    auto-tag: {enforcementLevel: advisory, tags: {Owner: a}, tagSpecifications: [instance], allowReplacement: true, propagateToEcsTasks: true}
  resources:
    - {name: lt, type: LaunchTemplate, inputs: {tags: {Owner: a}}}
    - {name: key, type: "aws-native:ec2:KeyPair"}
    - {name: svc, type: "aws:ecs/service:Service", inputs: {tags: {Owner: a}}}
  want: ['lt advisory: tagSpecifications[0].tags: would add', 'key advisory: would add', 'svc advisory: propagateTags: would add "SERVICE"']
- name: a map that the provider has refused is left for tag-shape
  config: {auto-tag: {enforcementLevel: advisory, tags: {Owner: a}}}
  resources: [{name: g, type: Group, inputs: {tags: {A: a}}}]
  want: ['g mandatory tag-shape: got a map']
  unchecked: too late to mend
- name: keys that are no property names
  config: {auto-tag: {enforcementLevel: advisory, tags: {1Password: a, 'a\"]': b}}}
  resources: [{name: vpc, type: Vpc, ignoreChanges: ['tags["1Password"]']}]
  want: ['vpc advisory: ="b";']
  unchecked: ignoreChanges covers it
