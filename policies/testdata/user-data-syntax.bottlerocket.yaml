- name: settings that Bottlerocket takes, and EKS merges
  group: BOTTLEROCKET_x86_64
  userData: |
    [settings.kubernetes]
    max-pods = 110
    image-gc-high-threshold-percent = "85"
    cluster-dns-ip = ["169.254.20.10"]
    eviction-hard = {"memory.available" = "10%"}
    node-taints = {a = ":NoSchedule", "b.example/c" = ["d:NoSchedule", "d:NoExecute"]}
    [settings.network]
    hosts = [["10.0.0.1", ["db.example"]]]
    [settings.bootstrap-containers.setup]
    mode = "once"
    user-data = "YQ=="
    [settings.of-some-variant]
    a = 1
- name: settings of the wrong type
  group: BOTTLEROCKET_x86_64
  userData: |
    [settings.kubernetes]
    max-pods = "110"
    log-level = 300
    eviction-hard.memory.available = "10%"
    kube-reserved.cpu = 1
    allowed-unsafe-sysctls = "net.*"
    [settings.host-containers.admin]
    enabled = "true"
    user-data = '{"ssh": {}}'
  want:
    - 'lt mandatory: line 2: settings.kubernetes.max-pods is a string, not a whole number; Bottlerocket will refuse the settings, and not finish booting; remove the quotes'
    - 'lt mandatory: log-level is out of range'
    - 'lt mandatory: line 4: the dots in the key'
    - 'lt mandatory: put it in quotes'
    - 'lt mandatory: is a string, not an array'
    - 'lt mandatory: enabled is a string, not a boolean'
    - 'lt mandatory: user-data is not base64'
- name: names that it may not know
  group: BOTTLEROCKET_x86_64
  userData: |
    [settings]
    host_containers = {}
    "kubernetes.max-pods" = 1
    [settings.kubernetes]
    maxPods = 110
    motd = "a"
    novel-setting = 1
    eviction-hard."memory.free" = "1Gi"
    [settings.bootstrap-containers.setup]
    mode = "Once"
  want:
    - 'lt advisory: did you mean "host-containers"?'
    - 'lt advisory: take the quotes off the key'
    - 'lt advisory: did you mean "max-pods"?'
    - 'lt advisory: move it under [settings]'
    - 'lt advisory: unless the setting is newer'
    - 'lt advisory: does not know "memory.free"'
    - 'lt advisory: did you mean "once"?'
- name: taints that it refuses
  group: BOTTLEROCKET_x86_64
  userData: "[settings.kubernetes.node-taints]\na = 'b:NO_SCHEDULE'\nc = 'NoSchedule'\n"
  want: ['lt mandatory eks-bootstrap: did you mean "NoSchedule"?', 'lt mandatory eks-bootstrap: or ":NoSchedule" for a taint without a value']
- name: TOML 1.1
  group: BOTTLEROCKET_x86_64
  userData: "[settings.kubernetes]\nnode-labels = {\n  team = 'web',\n}\n"
  want: ['lt mandatory: line 2: an inline table runs over several lines, which needs TOML 1.1']
- name: Karpenter drops a setting that it does not know
  resources:
    - name: class
      type: kubernetes:karpenter.k8s.aws/v1:EC2NodeClass
      inputs: {spec: {role: r, amiSelectorTerms: [{alias: bottlerocket@latest}], userData: "[settings.kubernetes]\nmaxPods = 110\n"}}
  want: ['class advisory: Karpenter will drop it; did you mean "max-pods"?']
