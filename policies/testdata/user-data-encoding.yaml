- name: a launch template does not encode its user data
  resources:
    - {name: workers, type: "aws:ec2/launchTemplate:LaunchTemplate", inputs: {userData: "#!/bin/bash\necho ready\n"}}
  want: ['workers mandatory: it is plain text, but the property takes base64']
- name: each property's own encoding
  resources:
    - {name: a, type: Instance, inputs: {userData: &s "#!/bin/sh\necho café\n"}}
    - {name: b, type: Instance, inputs: {userData: !base64 "#!/bin/sh\n"}}
    - {name: c, type: Instance, inputs: {userDataBase64: !base64.gzip "#!/bin/sh\n", userData: ""}}
    - {name: d, type: "aws:ec2/spotFleetRequest:SpotFleetRequest", inputs: {launchSpecifications: [{userData: *s}]}}
    - {name: e, type: LaunchTemplate, inputs: {userData: "IyEvYmluL3No\nCmVjaG8gYQo=\n"}}
    - {name: f, type: Instance, inputs: {userData: da39a3ee5e6b4b0d3255bfef95601890afd80709}}
  unchecked: the hash
- name: plain text where base64 belongs
  resources:
    - {name: a, type: Instance, inputs: {userDataBase64: *s}}
    - {name: b, type: "aws:imagebuilder/imageRecipe:ImageRecipe", inputs: {userDataBase64: *s}}
    - {name: c, type: "aws-native:ec2:LaunchTemplate", inputs: {launchTemplateData: {userData: *s}}}
    - {name: d, type: "aws-native:ec2:Instance", inputs: {userData: *s}}
    - {name: e, type: "aws:ec2/launchConfiguration:LaunchConfiguration", inputs: {userData: *s, userDataBase64: !base64 "#!/bin/sh\n"}}
  want: ['a mandatory: plain', 'b mandatory: plain', 'c mandatory: launchTemplateData.userData', 'd mandatory: plain', 'e mandatory: userData is set too']
- name: base64 of the wrong kind
  resources:
    - {name: a, type: LaunchTemplate, inputs: {userData: "b'IyEvYmluL3NoCmVjaG8gYQo='"}}
    - {name: b, type: LaunchTemplate, inputs: {userData: IyEvYmluL3NoCmVjaG8gPz8_Pz8_Cg==}}
    - {name: c, type: LaunchTemplate, inputs: {userData: IyEvYmluL3NoCmVjaG8gYQo}}
  want: ['a mandatory: .decode()', 'b mandatory: not standard base64', 'c advisory: not standard base64']
- name: unreadable bytes
  resources:
    - {name: a, type: LaunchTemplate, inputs: {userData: H4sIAAAAAAAAA1NW1E/KzNMvzuA=}}
    - {name: b, type: Instance, inputs: {userData: "\x1f\uFFFD\b\0"}}
    - {name: c, type: LaunchTemplate, inputs: {userData: //4jACEALwBiAGkAbgA=}}
    - {name: d, type: LaunchTemplate, inputs: {userData: UEsDBAoAAAAAAP8=}}
  want: ['a mandatory: corrupt', 'b mandatory: passed as text', 'c mandatory: UTF-16', 'd advisory: neither UTF-8 text nor gzip']
- name: twice, for cloud-init
  userData: !base64 "#!/bin/sh\necho a\n"
  want: ['lt advisory: twice']
- name: twice, for Windows
  userData: !base64 "<powershell>a</powershell>"
  want: ['lt mandatory: Windows will not read it']
- name: twice, where EKS merges
  group: AL2_x86_64
  userData: !base64 "MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=B\n\n--B\nContent-Type: text/x-shellscript\n\n#!/bin/sh\n--B--\n"
  want: ['lt mandatory: EKS cannot merge it']
- name: twice, in a template that nothing uses
  resources: [{name: lt, type: LaunchTemplate, inputs: {userData: !base64.base64 "#!/bin/sh\n"}}]
  want: ['lt advisory: twice']
- name: a byte order mark before a script
  userData: "\uFEFF#!/bin/sh\n"
  want: ['lt mandatory: byte order mark']
- name: a byte order mark before MIME
  userData: "\uFEFFMIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=B\n\n--B\nContent-Type: text/x-shellscript\n\n#!/bin/sh\n--B--\n"
  want: ['lt mandatory: byte order mark']
- name: nodeadm takes a byte order mark before bare YAML
  userData: "\uFEFF@CLUSTER@"
- name: Latin-1 in a part
  userData: "MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=B\n\n--B\nContent-Type: text/x-shellscript; charset=utf-8\n\n#!/bin/sh\n# café\n--B--\n"
  want: ['lt mandatory: part 1, line 8: the part holds a non-ASCII character']
- name: other characters in a part
  userData: "MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=B\n\n--B\nContent-Type: text/x-shellscript\n\n#!/bin/sh\n# a — b\necho a — b\n--B--\n"
  want: ['lt advisory: line 9']
- name: unknown user data
  resources: [{name: a, type: LaunchTemplate, inputs: {userData: !unknown x}}]
  unchecked: not known yet
- {name: gzip for Windows, userData: !gzip "<powershell>\nmkdir a\n</powershell>", want: ['lt advisory: EC2Launch does not undo gzip']}
- {name: gzip for Ignition, userData: !gzip '{"ignition": {"version": "3.4.0"}}', want: ['lt advisory: Ignition may not']}
- name: a byte order mark that only nodeadm meets
  userData: "\ufeffMIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=B\n\n--B\nContent-Type: application/node.eks.aws\n\n@CLUSTER@\n--B--\n"
  want: ['lt advisory: nodeadm can do without']
