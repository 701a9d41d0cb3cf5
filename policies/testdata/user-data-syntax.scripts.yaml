- {name: keys of an associative array, userData: "#!/bin/bash\ndeclare -A kernels\nkernels=(\n  [9.4]=old\n)\nkernels[a.b]=1\necho ${kernels[9.4]}\n"}
- {name: a fault after such keys, userData: "#!/bin/bash\ndeclare -A kernels=([9.4]=old)\nif true; then\n", want: ['lt mandatory: line 3']}
- {name: a fault beside arithmetic, userData: "#!/bin/bash\nfor ((i = 0; i < 2; i++)); do\n  echo ${a:-\"b\"}\n", want: ['lt advisory: line 2']}
- {name: a fault after arithmetic, userData: "#!/bin/bash\nfor ((i = 0; i < 2; i++)); do\n  echo ${a:-\"b\"}\ndone\nfi\n", want: ['lt mandatory: line 5']}
- {name: a fault in a backquoted command, userData: "#!/bin/bash\necho `if a`\n", want: ['lt advisory: probably']}
- {name: a payload after exec, userData: "#!/bin/sh\nexec python3 -x \"$0\"\nprint('it\\'s')\n"}
- {name: an extended pattern, userData: "#!/bin/bash\nrm /tmp/+(a|b)\n", want: ['lt advisory: extglob']}
- {name: extended patterns that are on, userData: "#!/bin/bash\n[[ a == +(a|b) ]]\nshopt -s extglob\nrm /tmp/+(a|b)\n"}
- {name: a shell in no such folder, userData: "#!/user/bin/bash\n", want: ['lt advisory: names no shell']}
- name: scripts whose first words start as settings do
  group: AL2023_x86_64_STANDARD
  userData: |
    MIME-Version: 1.0
    Content-Type: multipart/mixed; boundary=B

    --B
    Content-Type: text/x-shellscript

    #!/bin/bash
    settings_dir=/etc/shop
    --B
    Content-Type: text/x-shellscript

    #!/bin/bash
    KIND=rack
    cat >/etc/eks/nodeadm.d/rack.yaml <<EOF
    apiVersion: node.eks.aws/v1alpha1
    kind: NodeConfig
    EOF
    --B--
- {name: no shebang and a variable first, userData: "HOST=$(hostname -s)\n", want: ['lt advisory: no #! line']}
- {name: no shebang and plain variables first, userData: "PORT=80\nsystemctl restart shop\n", want: ['lt advisory: line 2: the commands have no #! line']}
- {name: no tags and a variable first, userData: "$zone = 'UTC'\nSet-TimeZone $zone\n", want: ['lt advisory: no <powershell> tags']}
- name: a comment above the MIME headers
  userData: "# Managed by the platform team\nMIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=B\n\n--B\n\n#!/bin/sh\n--B--\n"
  want: ['lt mandatory: line 1: a comment stands before']
- name: a shebang above the MIME headers
  userData: "#!/bin/bash\nMIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=B\n\n--B\n\n#!/bin/sh\n--B--\n"
  want: ['lt advisory: run as one script']
- name: boundaries with two kinds of line break
  userData: "MIME-Version: 1.0\r\nContent-Type: multipart/mixed; boundary=B\r\n\r\n--B\r\n\r\n#!/bin/sh\r\n--B\nContent-Type: application/node.eks.aws\n\n@CLUSTER@\n--B--\n"
  want: ["lt mandatory: line 7: this boundary's line breaks"]
- {name: a NodeConfig under the headers of one part, group: custom, userData: "MIME-Version: 1.0\nContent-Type: application/node.eks.aws\n\n@CLUSTER@\n"}
- name: Jinja in a part that is not rendered
  userData: "MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=B\n\n--B\nContent-Type: text/cloud-config\n\n## template: jinja\n#cloud-config\nhostname: \"{{ v1.instance_id }}\"\n--B--\n"
  want: ['lt advisory: will not render it']
- {name: PowerShell that does not parse, userData: "<powershell>\nif ($a) {\n  Write-Host \"b\n}\n</powershell>", want: ['lt advisory: line 3: the script does not parse: this string']}
- {name: a chain that Windows PowerShell lacks, userData: "<powershell>\nmkdir a && cd a\n</powershell>", want: ['lt advisory: has no &&']}
- {name: Butane, userData: "variant: fcos\nversion: 1.5.0\n", want: ['lt advisory: Butane that was never compiled']}
- {name: the dialect before Butane, userData: "systemd:\n  units:\n    - name: shop.service\n", want: ['lt advisory: Butane']}
- {name: Ignition that is not JSON, userData: '{"ignition": {"version": "3.4.0",}}', want: ['lt advisory: not valid JSON']}
- name: the cloudinit provider's parts
  resources:
    - name: config
      type: "cloudinit:index/config:Config"
      inputs:
        parts:
          - {content: "#!/bin/sh\nif a; then\n"}
          - {contentType: text/cloud-config, content: "runcmd: a\n"}
          - {contentType: text/cloud-config, content: "@CLUSTER@"}
          - {contentType: text/x-shellscript, content: "#!/bin/sh\necho café\n#@17000*.@"}
          - {contentType: application/node.eks.aws, content: "apiVersion: node.eks.aws/v1alpha1\nkind: NodeConfig\n"}
  want:
    - 'config mandatory: parts[0].content, line 2'
    - 'config mandatory: parts[1].content'
    - 'config mandatory: holds a NodeConfig'
    - 'config mandatory user-data-encoding: fail on the whole part; keep to ASCII'
- name: user data of a type that is not in the table
  resources:
    - {name: a, type: "aws-native:workspacesinstances:WorkspaceInstance", inputs: {managedInstance: {userData: a}}}
    - {name: b, type: Vpc, inputs: {tags: {userData: b}}}
  unchecked: ['managedInstance.userData: Plumbline does not know']
- {name: PowerShell for Cloudbase-Init, userData: "#ps1_sysnative\nSet-TimeZone UTC\n", unchecked: no format}
- {name: settings that speak of a tag, userData: '{"note": "wrap it in <powershell>"}', want: ['lt advisory: never closed']}
- {name: a shell behind another program, userData: "#!/usr/bin/env -S LANG=C busybox sh\nfi\n", want: ['lt mandatory: line 2']}
