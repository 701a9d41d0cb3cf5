- name: flags that the kubelet takes
  userData: |
    @CLUSTER@
      kubelet:
        flags:
          - --fail-swap-on=false --rotate-certificates -v2 --max_pods 0x6e
          - --node-labels="a=b,c" --register-with-taints=node-role.kubernetes.io/a:NoSchedule,node-role.kubernetes.io/a=b:NoExecute
          - --eviction-hard=memory.available<500Mi,nodefs.available<10% --kube-reserved cpu=0.25,memory=1e9
- name: flags that its parser refuses
  userData: |
    @CLUSTER@
      kubelet:
        flags:
          - --fail-swap-on false
          - --max-pods=many
          - --eviction-hard=memory.available=500Mi
          - --minimum-image-ttl-duration=120
          - -node-ip=10.0.0.1
          - --register-with-taints=a=b,c=d:NoSchedule,c=e:NoSchedule
          - --v
  want:
    - 'lt mandatory: line 11: --fail-swap-on takes no separate value'
    - 'lt mandatory: line 12: --max-pods cannot take "many"'
    - 'lt mandatory: write signal<amount'
    - 'lt mandatory: write a duration with its unit'
    - 'lt mandatory: did you mean --node-ip?'
    - 'lt mandatory: taint "a=b" has no effect'
    - 'lt mandatory: taint "c=e:NoSchedule" has the key and the effect of an earlier one'
    - 'lt mandatory: --v has no value'
- name: flags that may be wrong
  userData: |
    @CLUSTER@
      kubelet:
        flags: [--container-runtime=remote, --max-pod 5, --novel, --root-dir, --enable-server, --system-reserved=memory=1GB, "--eviction-soft=memory.free<1Gi"]
  want:
    - 'lt advisory: --container-runtime was removed from the kubelet in 1.27'
    - 'lt advisory: did you mean --max-pods?'
    - 'lt advisory: unless the flag is newer'
    - 'lt advisory: will take the next flag for it'
    - 'lt advisory: cannot take "1GB" for "memory"'
    - 'lt advisory: the unknown name "memory.free"'
- name: a flag that the cluster's release has lost
  userData: &lately "@CLUSTER@\n  kubelet: {flags: [--pod-infra-container-image=pause]}\n"
  resources:
    - {name: c, type: Cluster, inputs: {name: shop, version: "1.35", kubernetesNetworkConfig: {serviceIpv4Cidr: 172.20.0.0/16}}}
    - &group {name: ng, type: NodeGroup, inputs: {clusterName: shop, launchTemplate: {id: lt-1}}, dependsOn: {launchTemplate: [lt]}}
  want: ['lt advisory: removed from the kubelet in 1.35']
- name: a flag that the cluster's release still has
  userData: *lately
  resources: [{name: c, type: Cluster, inputs: {name: shop, version: "1.34", kubernetesNetworkConfig: {serviceIpv4Cidr: 172.20.0.0/16}}}, *group]
- {name: a flag that some releases have, userData: *lately, unchecked: the node's release is not known}
- name: taints that replace others
  userData: |
    @CLUSTER@
      kubelet:
        config: {registerWithTaints: [{key: pool, effect: NoSchedule}]}
        flags: ["--register-with-taints=gpu:NoSchedule", "--register-with-taints=spot:NoSchedule"]
  want: ['lt advisory: a second --register-with-taints replaces the first', 'lt advisory: replaces spec.kubelet.config.registerWithTaints']
- name: a flag that replaces the node group's taints
  resources:
    - name: lt
      type: LaunchTemplate
      inputs:
        userData: !base64 "Content-Type: multipart/mixed; boundary=B\n\n--B\nContent-Type: application/node.eks.aws\n\napiVersion: node.eks.aws/v1alpha1\nkind: NodeConfig\nspec: {kubelet: {flags: ['--register-with-taints=gpu:NoSchedule']}}\n--B--"
    - {name: same, type: NodeGroup, inputs: {taints: [{key: gpu, effect: NO_SCHEDULE}], launchTemplate: {id: lt-1}}, dependsOn: {launchTemplate: [lt]}}
    - {name: other, type: NodeGroup, inputs: {taints: [{key: spot, effect: NO_SCHEDULE}], launchTemplate: {id: lt-1}}, dependsOn: {launchTemplate: [lt]}}
  want: ['lt advisory: replaces the taints of node group "other"']
- name: Karpenter's taints are replaced, and its cluster values win
  resources:
    - name: class
      type: kubernetes:karpenter.k8s.aws/v1:EC2NodeClass
      inputs:
        spec:
          role: r
          amiSelectorTerms: [{alias: al2023@latest}]
          userData: "apiVersion: node.eks.aws/v1alpha1\nkind: NodeConfig\nspec: {cluster: {cidr: none}, kubelet: {flags: ['--register-with-taints=gpu:NoSchedule']}}\n"
  want: ['class advisory: replaces the taints that Karpenter sets', 'class advisory: is not a CIDR']
- name: a setting that a later part mends
  userData: "Content-Type: multipart/mixed; boundary=B\n\n--B\nContent-Type: application/node.eks.aws\n\n@CLUSTER@\n  kubelet: {config: {maxPods: many}}\n--B\nContent-Type: application/node.eks.aws\n\n@CLUSTER@\n  kubelet: {config: {maxPods: 5}}\n--B--"
  want: ['lt advisory: maxPods is a string']
- name: settings that the kubelet takes
  userData: |
    @CLUSTER@
      kubelet:
        config:
          apiVersion: kubelet.config.k8s.io/v1beta1
          maxPods: 110.0
          cpuCFSQuota: no
          podPidsLimit: null
          shutdownGracePeriod: 1m30s
          kubeReserved: {cpu: "1"}
          logging: {flushFrequency: 5000000000, options: {json: {infoBufferSize: 0}}}
          reservedMemory: [{numaNode: 0, limits: {memory: 1Gi}}]
- name: settings of the wrong type
  userData: |
    @CLUSTER@
      kubelet:
        config:
          kubeReserved: {cpu: 1}
          shutdownGracePeriod: 30
          imageMinimumGCAge: 2d
          maxPods: 1.5
          featureGates: {A: "true"}
          authentication: {webhook: {enabled: 1}}
          clusterDNS: 172.20.0.10
  want:
    - 'lt mandatory: line 11: spec.kubelet.config.kubeReserved["cpu"] is a number, not a string; the kubelet will exit, and the node will not join; put it in quotes'
    - 'lt mandatory: shutdownGracePeriod is a number'
    - 'lt mandatory: imageMinimumGCAge cannot be "2d"'
    - 'lt mandatory: maxPods cannot be "1.5"'
    - 'lt mandatory: write true or false, without quotes'
    - 'lt mandatory: authentication.webhook.enabled is a number'
    - 'lt mandatory: clusterDNS is a string, not a list'
- name: settings that may be wrong
  userData: "@CLUSTER@\n  kubelet:\n    config: {max-pods: 5, nodeLabels: {a: b}, evictionSoftGracePeriod: {memory.available: '90'}}\n"
  want: ['lt advisory: did you mean "maxPods"?', 'lt advisory: use the flag --node-labels', 'lt advisory: write a duration']
- name: a taint in the EKS API's spelling
  userData: "@CLUSTER@\n  kubelet:\n    config: {registerWithTaints: [{key: a, effect: NO_SCHEDULE}]}\n"
  want: ['lt mandatory: did you mean "NoSchedule"?']
- name: containerd's mirrors beside nodeadm's config_path
  userData: "@CLUSTER@\n  containerd:\n    config: |\n      [plugins.'io.containerd.grpc.v1.cri'.registry.mirrors.'docker.io']\n      endpoint = ['https://a']\n"
  want: ['lt advisory: line 11: registry.mirrors stands beside a config_path']
- name: mirrors with config_path cleared
  userData: "@CLUSTER@\n  containerd:\n    config: |\n      [plugins.'io.containerd.grpc.v1.cri'.registry]\n      config_path = ''\n      mirrors.a.endpoint = ['https://a']\n"
- name: tables that containerd will not read
  userData: |
    @CLUSTER@
      containerd:
        config: |
          [plugins.'io.containerd.cri.v1.images']
          [plugins.'io.containerd.grpc.v1.cri'.containerd]
          [plugins.io.containerd.grpc.v1.cri]
  want: ['lt advisory: both version 2 and version 3', 'lt advisory: no plugin named io']
- name: JSON that is not YAML to go-yaml
  userData: '{"apiVersion": "node.eks.aws\/v1alpha1", "kind": "NodeConfig", "metadata": {"name": "\ud83d\ude00"}, "spec": {"kubelet": {"config": {"maxPods": 5, "failSwapOn": false}}}}'
  want: ['lt mandatory: has no fields "name"']
- name: YAML that is not JSON
  userData: "{\"apiVersion\": \"node.eks.aws/v1alpha1\",\n \"kind\": \"NodeConfig\",\n}"
  want: ['lt mandatory: line 3: the NodeConfig starts with {, but is not valid JSON']
  unchecked: could not be read
- name: a host that starts with http
  userData: "apiVersion: node.eks.aws/v1alpha1\nkind: NodeConfig\nspec:\n  cluster: {name: a, apiServerEndpoint: 'https://http-gateway.example', certificateAuthority: '@CA@', cidr: 10.0.0.0/16}\n"
- name: the scheme twice
  userData: "apiVersion: node.eks.aws/v1alpha1\nkind: NodeConfig\nspec:\n  cluster: {name: a, apiServerEndpoint: 'https://https://a.example', certificateAuthority: '@CA@', cidr: 10.0.0.0/16}\n"
  want: ['lt mandatory: not an https URL']
