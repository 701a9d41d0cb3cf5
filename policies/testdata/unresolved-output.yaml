- name: a Python f-string was given the cluster's endpoint
  userData: |
    #!/bin/bash
    echo "API=Calling __str__ on an Output[T] is not supported." >/etc/api.env
  want: ['lt mandatory: userData, line 2: a Python Output was turned into a string']
- name: every SDK's text
  resources:
    - {name: a, type: Parameter, inputs: {value: "Calling [toString] on an [Output<T>] is not supported."}}
    - {name: b, type: Parameter, inputs: {value: '{"v":"Calling [toJSON] on an [Output\u003cT\u003e] is"}'}}
    - {name: c, type: Parameter, inputs: {value: "Calling [ToString] on an [Output<T>] is not supported."}}
    - {name: d, type: Parameter, inputs: {value: '"Pulumi.Output\u00601[System.String]"'}}
    - {name: e, type: Parameter, inputs: {value: '"Calling \u0027toString\u0027 on an \u0027Output<T>"'}}
    - {name: f, type: Parameter, inputs: {value: "[<pulumi.output.Output object at 0x7f00>]"}}
    - {name: g, type: Parameter, inputs: {value: "v: Calling __str__ on\n  an Output[T] is"}}
    - {name: h, type: Parameter, inputs: {value: "https://{0xc000137180}/"}}
    - {name: i, type: Parameter, inputs: {value: "{0xe55d3905030}"}}
    - {name: j, type: Parameter, inputs: {value: "{%!d(*internal.OutputState=&{0x1"}}
    - {name: k, type: Parameter, inputs: {value: "{OutputState:0x26c4b5d08070}"}}
    - {name: l, type: Parameter, inputs: {value: "pulumi.StringOutput{OutputState:(*internal.OutputState)(0x26c4b5d08070)}"}}
    - {name: m, type: Parameter, inputs: {value: "%!s(*string=0x1dca1798020)"}}
  want: ['a mandatory: Node.js', 'b mandatory: Node.js', 'c mandatory: .NET', 'd mandatory: .NET', 'e mandatory: Java', 'f mandatory: Python', 'g mandatory: Python',
    'h mandatory: Go', 'i mandatory: Go', 'j mandatory: Go', 'k mandatory: Go', 'l mandatory: Go', 'm mandatory: Elem()']
- name: look-alikes
  resources:
    - {name: a, type: Parameter, inputs: {value: "Calling the API. Output[0] {0x1f, 0x8b} {0x80} {0xffffffff00} {0x0000001000} {0xdeadbeefcafe} %s 100%!"}}
- name: any place in any provider
  resources:
    - {name: a, type: "kubernetes:core/v1:Secret", inputs: {data: {url: !secret.base64 "https://{0xc000137180}"}}}
    - {name: b, type: "random:index/randomPet:RandomPet", inputs: {keepers: {"{0xc000137180}": a}}}
    - {name: c, type: "command:local:Command", inputs: {triggers: [[!base64.gzip "x {0xc000137180}"]]}}
    - {name: d, type: Role, inputs: {tags: &t {A: "Calling [toString] on an [Output<T>] @300*x@"}, tagsAll: *t}}
  want: ['a mandatory: data.url: a Go Output was turned into a string under base64', 'b mandatory: in a key', 'c mandatory: triggers[0][0]', 'd mandatory: tags.A']
- name: it is the one finding for a NodeConfig that it breaks
  unchecked: launchTemplate.id
  group: custom
  userData: !gzip |
    MIME-Version: 1.0
    Content-Type: multipart/mixed; boundary="B"

    --B
    Content-Type: application/node.eks.aws

    apiVersion: node.eks.aws/v1alpha1
    kind: NodeConfig
    spec:
      cluster:
        name: {0xc000137180}
    --B--
  want: ['lt mandatory: userData part 1, line 11']
- name: in a base64 part
  userData: "MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=B\n\n--B\nContent-Type: text/x-shellscript\nContent-Transfer-Encoding: base64\n\nIyEvYmluL3NoCmVjaG8gezB4YzAw\nMDEzNzE4MH0K\n--B--\n"
  want: ['lt mandatory: part 1, line 8']
- name: the whole value, not encoded
  resources: [{name: lt, type: LaunchTemplate, inputs: {userData: "Calling [toString] on an [Output<T>] is not supported."}}]
  want: ['lt mandatory: Node.js']
- name: unknown inputs
  resources: [{name: a, type: Parameter, inputs: {value: !unknown x}}]
  unchecked: 'value: the value is not known yet'
