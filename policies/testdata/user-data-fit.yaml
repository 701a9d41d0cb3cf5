- name: Batch takes only MIME multipart
  resources:
    - {name: scratch, type: "aws:ec2/launchTemplate:LaunchTemplate", inputs: {name: scratch, imageId: ami-0a1b, userData: !base64 "#!/bin/bash\nmkdir -p /scratch\n"}}
    - {name: jobs, type: "aws:batch/computeEnvironment:ComputeEnvironment", inputs: {computeResources: {launchTemplate: {launchTemplateName: scratch}}}}
  want: ['scratch advisory: Batch takes only MIME multipart']
- name: Batch merges the cluster's values beside an image, and needs no MIME-Version
  resources:
    - name: lt
      type: LaunchTemplate
      inputs: {name: lt, imageId: ami-1, userData: !base64 "Content-Type: multipart/mixed; boundary=B\n\n--B\nContent-Type: application/node.eks.aws\n\napiVersion: node.eks.aws/v1alpha1\nkind: NodeConfig\n--B--\n"}
    - {name: jobs, type: "aws-native:batch:ComputeEnvironment", inputs: {computeResources: {launchTemplate: {overrides: [{launchTemplateName: lt}]}}}}
- name: gzip for Batch
  resources:
    - {name: lt, type: LaunchTemplate, inputs: {name: lt, userData: !base64.gzip "MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=B\n\n--B\n\n#!/bin/sh\n--B--\n"}}
    - {name: jobs, type: "aws:batch/computeEnvironment:ComputeEnvironment", inputs: {computeResources: {launchTemplate: {launchTemplateName: lt}}}}
  want: ['lt advisory: it is gzipped']

- name: what Karpenter takes
  resources:
    - {name: a, type: &class "kubernetes:karpenter.k8s.aws/v1:EC2NodeClass", inputs: {spec: {amiSelectorTerms: [{alias: al2023@latest}], userData: "#!/bin/bash\nsysctl -p\n"}}}
    - {name: b, type: *class, inputs: {spec: {amiFamily: AL2023, userData: &partial "apiVersion: node.eks.aws/v1alpha1\nkind: NodeConfig\nspec:\n  kubelet:\n    config: {maxPods: 58}\n"}}}
    - {name: c, type: *class, inputs: {spec: {amiFamily: AL2, userData: "sysctl -p\n"}}}
    - {name: d, type: *class, inputs: {spec: {amiSelectorTerms: [{alias: bottlerocket@latest}], userData: &toml "[settings.kubernetes]\nmax-pods = 58\n"}}}
    - {name: e, type: *class, inputs: {spec: {amiSelectorTerms: [{alias: windows2022@latest}], userData: "Set-TimeZone UTC\n"}}}
    - {name: f, type: *class, inputs: {spec: {amiFamily: AL2023, userData: "Content-Type: multipart/mixed; boundary=B\n\n--B\nContent-Type: text/cloud-config\n\npackages: [jq]\n--B--\n"}}}
    - {name: g, type: *class, inputs: {spec: {amiFamily: Custom, userData: "@CLUSTER@\n  kubelet:\n    flags: ['--register-with-taints=karpenter.sh/unregistered:NoExecute']\n"}}}
    - {name: h, type: "kubernetes:karpenter.k8s.aws/v1:EC2NodeClassPatch", inputs: {spec: {userData: *partial}}}
    - {name: i, type: *class, inputs: {spec: {amiFamily: AL2, userData: "MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=B\n\n--B\n\n#!/bin/sh\n--B"}}}
    - {name: j, type: *class, inputs: {spec: {amiFamily: AL2023, userData: "MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=B\n\n--B\n\n#!/bin/sh\n--B\n"}}}
    - {name: k, type: *class, inputs: {spec: {amiFamily: Bottlerocket, userData: "[settings.kubernetes]\napi-server = 'overwritten'\n"}}}
- name: what Karpenter takes for something else
  resources:
    - {name: a, type: *class, inputs: {spec: {amiFamily: AL2023, userData: "#cloud-config\npackages: [jq]\n"}}}
    - {name: b, type: *class, inputs: {spec: {amiFamily: AL2023, userData: "#!/bin/bash\necho state: ready\n"}}}
    - {name: c, type: *class, inputs: {spec: {amiFamily: AL2, userData: "#cloud-config\npackages: [jq]\n"}}}
    - {name: d, type: *class, inputs: {spec: {amiFamily: AL2, userData: *partial}}}
    - {name: e, type: *class, inputs: {spec: {amiFamily: AL2023, userData: *toml}}}
    - {name: f, type: *class, inputs: {spec: {amiFamily: Bottlerocket, userData: "#!/bin/bash\n"}}}
    - {name: g, type: *class, inputs: {spec: {amiFamily: Windows2022, userData: "<powershell>\nSet-TimeZone UTC\n</powershell>\n"}}}
    - {name: h, type: *class, inputs: {spec: {amiFamily: Windows2022, userData: "#!/bin/bash\n"}}}
    - {name: i, type: *class, inputs: {spec: {amiFamily: AL2, userData: "Mime-Version: 1.0\nContent-Type: multipart/mixed; boundary=B\n\n--B\n\n#!/bin/sh\n--B--\n"}}}
    - name: j
      type: *class
      inputs: {spec: {amiFamily: AL2023, userData: "MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=B\n\n--B\nContent-Type: text/x-shellscript\nContent-Transfer-Encoding: base64\n\nIyEvYmluL3NoCg==\n--B--\n"}}
  want:
    - 'a advisory: pass it on as a NodeConfig'
    - 'b advisory: a script that parses as a YAML mapping'
    - 'c advisory: pass it on as a script'
    - 'd advisory: has no nodeadm'
    - 'e advisory: cannot read that'
    - 'f advisory: reads only TOML'
    - 'g advisory: remove the tags'
    - 'h advisory: runs it as PowerShell'
    - 'i advisory: will not see that this is MIME'
    - 'j advisory: drops that header'
- name: the other policies read a node class too
  resources:
    - {name: a, type: *class, inputs: {spec: {amiFamily: AL2023, userData: !base64 "#!/bin/bash\nsysctl -p\n"}}}
    - {name: b, type: *class, inputs: {spec: {amiFamily: AL2023, userData: "sysctl -p\n"}}}
    - {name: c, type: *class, inputs: {spec: {amiFamily: AL2, userData: "#!/bin/bash\n/etc/eks/bootstrap.sh shop\n"}}}
    - {name: d, type: *class, inputs: {spec: {amiFamily: AL2, userData: "MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=B\n\n--B\n\n#!/bin/sh\n"}}}
    - {name: e, type: *class, inputs: {spec: {amiFamily: Custom, userData: *partial}}}
    - {name: f, type: *class, inputs: {spec: {amiFamily: AL2, userData: "#!/bin/sh\n#@15000*.@"}}}
    - {name: g, type: *class, inputs: {spec: {amiFamily: Windows2022, userData: "if ($true) {\n"}}}
  want:
    - 'a mandatory user-data-encoding: spec.userData: it is base64, but the property takes plain text'
    - 'b mandatory user-data-syntax: no #! line'
    - 'c mandatory eks-bootstrap: Karpenter calls it too'
    - 'd mandatory user-data-syntax: Karpenter cannot merge it'
    - 'e mandatory nodeadm-config: spec.cluster has no'
    - 'e advisory: nothing sets the taint'
    - 'f advisory user-data-size: Karpenter will add'
    - 'g advisory user-data-syntax: never closed'

- name: images of another family than the class's
  resources:
    - name: a
      type: *class
      inputs:
        spec:
          amiFamily: AL2023
          amiSelectorTerms:
            - {name: amazon-eks-node-al2023-x86_64-standard-1.33-*}
            - {name: amazon-eks-node-1.31-v*}
            - {name: amazon-eks-arm64-node-1.31-v*}
            - {name: amazon-eks-gpu-node-1.31-v*}
            - {name: bottlerocket-aws-k8s-1.33-*}
            - {name: Windows_Server-2022-English-Core-EKS_Optimized-*}
            - {ssmParameter: /aws/service/eks/optimized-ami/1.31/amazon-linux-2/recommended/image_id}
            - {name: shop-base-*}
    - {name: b, type: *class, inputs: {spec: {amiFamily: AL2, amiSelectorTerms: [{name: amazon-eks-node-al2023-*}]}}}
  want: ['a advisory: [1]', 'a advisory: [2]', 'a advisory: [3]', 'a advisory: of Bottlerocket', 'a advisory: of Windows', 'a advisory: [6]', 'b advisory: of AL2023']

- name: the cloudinit provider's default, before it has rendered anything
  resources:
    - {name: config, type: "cloudinit:index/config:Config", inputs: {parts: [{content: "#!/bin/sh\n"}]}}
    - {name: lt, type: LaunchTemplate, inputs: {name: lt, userData: !unknown x}, dependsOn: {userData: [config]}}
    - {name: nodes, type: NodeGroup, inputs: {launchTemplate: {name: lt, version: "1"}}}
  want: ['config advisory: set gzip to false']
  unchecked: not known yet

- name: what Lightsail runs
  resources:
    - {name: a, type: &sail "aws:lightsail/instance:Instance", inputs: {blueprintId: ubuntu_24_04, userData: "apt-get update && apt-get install -y nginx"}}
    - {name: b, type: *sail, inputs: {blueprintId: debian_12, userData: "\n#!/bin/bash\nset -eu\n"}}
    - {name: c, type: *sail, inputs: {blueprintId: amazon_linux_2023, userData: &bash "#!/bin/bash\nset -euo pipefail\n"}}
    - {name: d, type: *sail, inputs: {blueprintId: windows_server_2022, userData: "<powershell>\nSet-TimeZone UTC\n</powershell>"}}
- name: what Lightsail cannot run
  resources:
    - {name: a, type: *sail, inputs: {blueprintId: ubuntu_24_04, userData: *bash}}
    - {name: b, type: *sail, inputs: {blueprintId: ubuntu_24_04, userData: "names=(a b)\n"}}
    - {name: c, type: *sail, inputs: {blueprintId: ubuntu_24_04, userData: "if [[ -d /a ]]; then :; fi\n"}}
    - {name: d, type: *sail, inputs: {blueprintId: ubuntu_24_04, userData: "#cloud-config\npackages: [jq]\n"}}
    - {name: e, type: *sail, inputs: {blueprintId: ubuntu_24_04, userData: "#!/usr/bin/python3\nprint(1)\n"}}
    - {name: f, type: *sail, inputs: {blueprintId: ubuntu_24_04, userData: !base64 "#!/bin/sh\necho a\n"}}
  want: ['a advisory: line 2: it uses what only bash has', 'b advisory: only bash', 'c advisory: only bash', 'd advisory: it is cloud-config', 'e advisory: another interpreter', 'f advisory user-data-encoding: takes plain text']

- name: an instance whose image tells its family
  resources:
    - {name: a, type: Instance, inputs: {ami: "resolve:ssm:/aws/service/ami-windows-latest/Windows_Server-2022-English-Core-Base", userData: "#!/bin/sh\n"}}
  want: ['a advisory: between <powershell> tags']

- name: requests for metadata where tokens are required
  resources:
    - {name: a, type: Instance, inputs: {metadataOptions: &tokens {httpTokens: required}, userData: &ask "#!/bin/sh\nid=$(curl -s http://169.254.169.254/latest/meta-data/instance-id)\n"}}
    - {name: b, type: Instance, inputs: {metadataOptions: *tokens, userData: "#cloud-config\nruncmd:\n  - wget -qO /id http://169.254.169.254/latest/meta-data/instance-id\n"}}
    - {name: c, type: Instance, inputs: {metadataOptions: *tokens, userData: "<powershell>\n$id = irm http://169.254.169.254/latest/meta-data/instance-id\n</powershell>"}}
    - {name: d, type: Instance, inputs: {metadataOptions: {httpTokens: optional}, userData: *ask}}
    - name: e
      type: Instance
      inputs:
        metadataOptions: *tokens
        userData: |
          #!/bin/sh
          t=$(curl -X PUT -H 'X-aws-ec2-metadata-token-ttl-seconds: 60' http://169.254.169.254/latest/api/token)
          curl -sH "X-aws-ec2-metadata-token: $t" http://169.254.169.254/latest/meta-data/ami-id || curl http://169.254.169.254/latest/meta-data/ami-id
    - {name: f, type: Instance, inputs: {metadataOptions: {httpEndpoint: disabled}, userData: "#!/bin/sh\n"}}
  want: ['a advisory: line 2: this request', 'b advisory: line 3: this request', 'c advisory: line 2: this request', 'f advisory: cannot fetch its user data']
