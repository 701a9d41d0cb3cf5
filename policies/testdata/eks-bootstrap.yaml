- name: a managed node group's template names no image, and holds a bare script
  group: AL2023_x86_64_STANDARD
  userData: |
    #!/bin/bash
    sysctl -w vm.max_map_count=262144
  want: ['lt mandatory: takes only MIME multipart']
- {name: a bare NodeConfig where EKS merges, group: default, userData: "@CLUSTER@", want: ['lt mandatory: takes only MIME']}
- {name: gzip where EKS merges, group: AL2_x86_64, userData: !gzip "MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=B\n\n--B\n\n#!/bin/sh\n--B--", want: ['lt mandatory: gzipped']}
- {name: TOML on the default family, group: default, userData: "[settings]\nmotd = 'a'\n", want: ['lt mandatory: the group runs Amazon Linux']}
- {name: a script on Bottlerocket, group: BOTTLEROCKET_x86_64, userData: "#!/bin/sh\n", want: ['lt mandatory: reads only TOML']}
- {name: comments on Bottlerocket, group: BOTTLEROCKET_x86_64, userData: "# nothing yet\n"}
- {name: a script on Windows, group: WINDOWS_CORE_2022_x86_64, userData: "#!/bin/sh\n", want: ['lt mandatory: <powershell>']}
- {name: PowerShell on Windows, group: WINDOWS_CORE_2022_x86_64, userData: "<powershell>\n# EKS runs Start-EKSBootstrap.ps1\nmkdir a\n</powershell>"}
- name: the Windows bootstrap twice
  group: WINDOWS_CORE_2022_x86_64
  userData: &windows "<powershell>\n[string]$f = \"$env:ProgramFiles\\Amazon\\EKS\\Start-EKSBootstrap.ps1\"\n& $f -EKSClusterName shop\n</powershell>"
  want: ['lt mandatory: line 3: the script calls Start-EKSBootstrap.ps1']
- {name: the Windows bootstrap once, group: custom, userData: *windows}
- {name: the Windows bootstrap with no name, userData: "<powershell>& C:\\EKS\\Start-EKSBootstrap.ps1</powershell>", want: ['lt advisory: no -EKSClusterName']}
- name: a NodeConfig on AL2
  group: AL2_x86_64
  userData: "Content-Type: multipart/mixed; boundary=B\n\n--B\nContent-Type: application/node.eks.aws\n\n@CLUSTER@\n--B--"
  want: ['lt mandatory: has no nodeadm']
- name: bootstrap.sh on AL2023, from cloud-config
  group: AL2023_x86_64_STANDARD
  userData: &runcmd "MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=B\n\n--B\nContent-Type: text/cloud-config\n\nruncmd:\n  - [sudo, /etc/eks/bootstrap.sh, shop]\n--B--"
  want: ['lt mandatory: line 8: the script calls bootstrap.sh; on AL2023']
- {name: bootstrap.sh twice on AL2, group: AL2_x86_64, userData: *runcmd, want: ['lt mandatory: the two runs conflict']}
- {name: bootstrap.sh on the default family, group: default, userData: *runcmd, want: ['lt mandatory: EKS calls it too']}
- name: the cluster's version decides the default family
  group: default
  userData: *runcmd
  resources: [{name: c, type: Cluster, inputs: {name: shop, version: "1.31"}}]
  want: ['lt mandatory: on AL2023']
- name: bootstrap.sh beside a NodeConfig
  userData: "MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=B\n\n--B\nContent-Type: application/node.eks.aws\n\n@CLUSTER@\n--B\n\n#!/bin/sh\ncd / && /etc/eks/bootstrap.sh shop\n--B--"
  want: ['lt mandatory: stub']
- name: a script for both families
  userData: "MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=B\n\n--B\nContent-Type: application/node.eks.aws\n\n@CLUSTER@\n--B\n\n#!/bin/sh\nif ! command -v nodeadm; then /etc/eks/bootstrap.sh shop; fi\n/opt/app/bootstrap.sh\n--B--"
- {name: a call of nodeadm, group: custom, userData: "#!/bin/sh\n/usr/bin/nodeadm init -c file:///a.yaml\n", want: ['lt advisory: nodeadm init']}
- name: a whole AL2 bootstrap
  group: custom
  userData: "#!/bin/bash\nCA=a\n/etc/eks/bootstrap.sh --b64-cluster-ca $CA --apiserver-endpoint https://a.example shop \\\n  --kubelet-extra-args \"--node-labels=zone=$(cat /z),a=b --max-pods=5\"\n"
- {name: no cluster name, userData: "#!/bin/sh\n/etc/eks/bootstrap.sh --use-max-pods false\n", want: ['lt mandatory: no cluster name']}
- {name: a misspelt flag before the name, userData: "#!/bin/sh\n/etc/eks/bootstrap.sh --use-max-pod false shop\n", want: ["lt mandatory: take that word for the cluster's name"]}
- {name: a flag with an equals sign, userData: "#!/bin/sh\n/etc/eks/bootstrap.sh shop --use-max-pods=false\n", want: ['lt mandatory: with an =']}
- {name: unquoted kubelet flags, userData: "#!/bin/sh\n/etc/eks/bootstrap.sh shop --kubelet-extra-args --v=2 --max-pods=5\n", want: ['lt advisory: no flag "--max-pods"']}
- name: wrong values for bootstrap.sh
  userData: "#!/bin/sh\n/etc/eks/bootstrap.sh shop --apiserver-endpoint undefined --b64-cluster-ca None --kubelet-extra-args '--node-labels=kubernetes.io/role=a'\n"
  want: ['lt mandatory: not an https URL', 'lt mandatory: certificate authority', 'lt mandatory: kubernetes.io/role']
- name: a guessed DNS address that is wrong
  userData: &guess "#!/bin/sh\n/etc/eks/bootstrap.sh shop --apiserver-endpoint https://a.example --b64-cluster-ca @CA@\n"
  resources: [{name: c, type: Cluster, inputs: {name: shop, kubernetesNetworkConfig: {serviceIpv4Cidr: 192.168.0.0/20}}}]
  want: ['lt mandatory: will guess the DNS address']
- name: a guessed DNS address that is right
  userData: *guess
  resources: [{name: c, type: Cluster, inputs: {name: shop, kubernetesNetworkConfig: {serviceIpv4Cidr: 10.100.0.0/16}}}]
- {name: an image and a script that joins nothing, group: custom, userData: "#!/bin/sh\nsysctl -p\n", want: ['lt advisory: nothing in it joins']}
- {name: a plain group need not join, group: self-managed, userData: "#!/bin/sh\nsysctl -p\n"}
- name: an image and no user data
  resources:
    - {name: lt, type: LaunchTemplate, inputs: {name: lt, imageId: ami-1}}
    - {name: ng, type: NodeGroup, inputs: {launchTemplate: {name: lt, version: "1"}}}
  want: ['lt advisory: has no user data']
- name: partial Bottlerocket settings beside an image
  userData: "[settings.kubernetes]\ncluster_name = 'shop'\napi-server = 'https://a'\ncluster-certificate = '@CA@'\nnode-labels = {'k8s.io/a' = 'b'}\n"
  want: ['lt mandatory: did you mean "cluster-name" by "cluster_name"?', 'lt mandatory: "k8s.io/a"']
- {name: Bottlerocket for ECS, userData: "[settings.ecs]\ncluster = 'shop'\n"}
- name: TOML that EKS cannot merge
  group: BOTTLEROCKET_x86_64
  userData: &awkward |
    [settings]
    motd = "a \"b\""
    mixed = [1, "a"]
    'say "hi"' = 'c:\"'
    [settings.container-registry.mirrors."docker.io"]
    fine = "a\\"
  want: ['lt mandatory: line 2: EKS cannot merge an escaped quote', 'lt mandatory: mixed types', 'lt mandatory: inside a quoted key', 'lt mandatory: table header']
- {name: the same TOML where nothing is merged, userData: *awkward}
- {name: an ARN for the name, userData: "#!/bin/sh\n/etc/eks/bootstrap.sh arn:aws:eks:a:1:cluster/shop\n", want: ['lt mandatory: is an ARN']}
- {name: a dotted label key, group: BOTTLEROCKET_x86_64, userData: "[settings.kubernetes.node-labels]\nexample.com = 'a'\n", want: ['lt mandatory: make tables']}
- name: wrong values for the Windows bootstrap
  userData: "<powershell>\n& C:\\Start-EKSBootstrap.ps1 -EKSClusterName 'it''s' -APIServerEndpoint $e -Base64ClusterCA \"YQ==\" -KubeletExtraArgs '--node-labels=k8s.io/a=b'\n</powershell>"
  want: ['lt mandatory: not a certificate', 'lt mandatory: "k8s.io/a"']
- name: a self-managed group of a cluster that joins nothing
  userData: "#!/bin/sh\nsysctl -p\n"
  resources:
    - {name: g, type: Group, inputs: {launchTemplate: {id: lt-1}, tags: [{key: kubernetes.io/cluster/shop, value: owned, propagateAtLaunch: true}]}, dependsOn: {launchTemplate: [lt]}}
  want: ['lt advisory: nothing in it joins']
