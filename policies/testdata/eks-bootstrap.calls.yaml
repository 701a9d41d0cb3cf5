- {name: a script of one's own in a folder named eks, userData: "#!/bin/sh\n/opt/tools-eks/bootstrap.sh\n/opt/eks/bootstrap.sh\n"}
- name: calls that may never run
  resources:
    - {name: a, type: Instance, inputs: {userData: "#!/bin/sh\nif command -v nodeadm; then exit 0; fi\n/etc/eks/bootstrap.sh\n"}}
    - {name: b, type: Instance, inputs: {userData: "#!/bin/sh\njoin() { /etc/eks/bootstrap.sh; }\n"}}
    - {name: c, type: Instance, inputs: {userData: "#!/bin/sh\nfor a in $b; do /etc/eks/bootstrap.sh; done\n"}}
    - {name: d, type: Instance, inputs: {userData: "#!/bin/sh\nis_old && /etc/eks/bootstrap.sh\n"}}
    - {name: e, type: Instance, inputs: {userData: "#!/bin/sh\ncurl -o /etc/eks/bootstrap.sh https://shop.example/join\n/etc/eks/bootstrap.sh\n"}}
    - {name: f, type: Instance, inputs: {userData: "#cloud-config\nruncmd:\n  - if test -d /old; then\n  - /etc/eks/bootstrap.sh\n  - fi\n"}}
  want: ['a advisory: no cluster name', 'b advisory: no cluster name', 'c advisory: no cluster name', 'd advisory: no cluster name', 'e advisory: no cluster name', 'f advisory: no cluster name']
- name: calls that run
  resources:
    - {name: a, type: Instance, inputs: {userData: "#!/bin/sh\nmount -a || exit 1\n/etc/eks/bootstrap.sh\n"}}
    - {name: b, type: Instance, inputs: {userData: "#!/bin/sh\njoin() { /etc/eks/bootstrap.sh; }\njoin\n"}}
    - {name: c, type: Instance, inputs: {userData: "#!/bin/sh\nexec /etc/eks/bootstrap.sh\n"}}
  want: ['a mandatory: no cluster name', 'b mandatory: no cluster name', 'c mandatory: no cluster name']
- name: a call on AL2023 that some other test decides
  group: AL2023_x86_64_STANDARD
  userData: "MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=B\n\n--B\n\n#!/bin/sh\nif [ -d /data ]; then /etc/eks/bootstrap.sh shop; fi\n--B--\n"
  want: ['lt advisory: stub']
- {name: a flag for a value, userData: "#!/bin/sh\n/etc/eks/bootstrap.sh shop --kubelet-extra-args --use-max-pods false\n", want: ['lt mandatory: take --use-max-pods for its value']}
- {name: kubelet flags twice, userData: "#!/bin/sh\n/etc/eks/bootstrap.sh shop --kubelet-extra-args --v=2 --kubelet-extra-args --max-pods=5\n", want: ['lt advisory: keeps only the last']}
- name: words that the flags do not take
  userData: "#!/bin/sh\n/etc/eks/bootstrap.sh shop --ip-family dual --local-disks RAID0 --container-runtime docker --use-max-pods True --mount-bpf-fs yes --enable-local-outpost 1 --dns-cluster-ip 10.0.0.0/16\n"
  want: ['lt mandatory: --ip-family', 'lt mandatory: --local-disks', 'lt mandatory: --container-runtime', 'lt advisory: --use-max-pods', 'lt advisory: --mount-bpf-fs', 'lt advisory: --enable-local-outpost', 'lt advisory: not an address']
- {name: words that they take, userData: "#!/bin/sh\n/etc/eks/bootstrap.sh shop --ip-family IPv6 --local-disks raid0 --use-max-pods False --dns-cluster-ip 10.0.0.10,fd00::a\n"}
- {name: Docker as the runtime, userData: "#!/bin/sh\n/etc/eks/bootstrap.sh shop --container-runtime dockerd\n", want: ['lt advisory: from Kubernetes 1.24']}
- name: flags that need another
  resources:
    - {name: a, type: Instance, inputs: {userData: "#!/bin/sh\n/etc/eks/bootstrap.sh shop --ip-family ipv6 --apiserver-endpoint $e --b64-cluster-ca $c\n"}}
    - {name: b, type: Instance, inputs: {userData: "#!/bin/sh\nexport SERVICE_IPV6_CIDR=fd00::/108\n/etc/eks/bootstrap.sh shop --ip-family ipv6 --apiserver-endpoint $e --b64-cluster-ca $c\n"}}
    - {name: c, type: Instance, inputs: {userData: "#!/bin/sh\n/etc/eks/bootstrap.sh shop --ip-family ipv4 --service-ipv6-cidr fd00::/108\n"}}
    - {name: d, type: Instance, inputs: {userData: "#!/bin/sh\n/etc/eks/bootstrap.sh shop --enable-local-outpost true --apiserver-endpoint $e --b64-cluster-ca $c\n"}}
  want: ['a mandatory: no service range', 'c mandatory: beside --service-ipv6-cidr', "d mandatory: the cluster's id"]
- name: a range that the script replaces with EKS's
  userData: "#!/bin/sh\n/etc/eks/bootstrap.sh shop --service-ipv4-cidr 10.100.0.0/16\n"
  resources: [{name: c, type: Cluster, inputs: {name: shop, kubernetesNetworkConfig: {serviceIpv4Cidr: 172.20.0.0/16}}}]
- name: the Windows bootstrap in a comment and a string
  group: WINDOWS_CORE_2022_x86_64
  userData: "<powershell>\n<#\n& $EKSBootstrapScriptFile -EKSClusterName shop\n#>\n@'\n& C:\\Start-EKSBootstrap.ps1 -EKSClusterName shop\n'@ > notes.txt\n</powershell>"
- name: the Windows bootstrap under a test
  group: WINDOWS_CORE_2022_x86_64
  userData: "<powershell>\nif ($old) { & $EKSBootstrapScriptFile -EKSClusterName shop }\n</powershell>"
  want: ['lt advisory: EKS calls it too']
- name: the Windows bootstrap's parameters
  resources:
    - {name: a, type: Instance, inputs: {userData: "<powershell>& C:\\Start-EKSBootstrap.ps1 -EKSClusterName shop --kubelet-extra-args '--v=2'</powershell>"}}
    - {name: b, type: Instance, inputs: {userData: "<powershell>powershell -File C:\\Start-EKSBootstrap.ps1 -ClusterName shop</powershell>"}}
    - {name: c, type: Instance, inputs: {userData: "<powershell>\n$name = 'Start-EKSBootstrap.ps1'\n$file = \"$dir\\$name\"\n& $file `\n  -eksc shop -ServiceCIDR 10.0.0.0 3>&1\n</powershell>"}}
    - {name: d, type: Instance, inputs: {userData: "<powershell>& C:\\Start-EKSBootstrap.ps1 @settings</powershell>"}}
  want: ['a advisory: write -KubeletExtraArgs', 'b advisory: no parameter "-ClusterName"', 'c mandatory: is not a CIDR']
