- name: nodeadm drops a misspelt field without a word
  group: AL2023_x86_64_STANDARD
  userData: |
    MIME-Version: 1.0
    Content-Type: multipart/mixed; boundary="B"

    --B
    Content-Type: application/node.eks.aws

    apiVersion: node.eks.aws/v1alpha1
    kind: NodeConfig
    spec:
      kublet:
        config:
          maxPods: 58
    --B--
  want: ['lt mandatory: userData part 1, line 10: unknown field "kublet"; nodeadm will ignore it; did you mean "kubelet"?']
- {name: a whole NodeConfig, group: custom, userData: "---\n@CLUSTER@\n---\n"}
- {name: JSON, userData: '{"APIVersion": "node.eks.aws/v1alpha1", "Kind": "NodeConfig", "spec": {"cluster": {"name": "a", "apiServerEndpoint": "https://a", "certificateAuthority": "@CA@", "cidr": "fd00::/108"}}}'}
- name: free maps, anchors and allowed labels
  userData: |
    @CLUSTER@
      featureGates: {FastImagePull: yes}
      instance:
        localStorage: {strategy: raid0}
        environment: {default: &env {A: "1"}, kubelet: {<<: *env, B: b}}
      kubelet:
        config: {featureGates: {Anything: true}}
        flags: [--v, "5", "--node-labels=node.kubernetes.io/a=b,x.kubelet.kubernetes.io/c=,topology.kubernetes.io/zone=a,notkubernetes.io/d=e"]
    metadata: {name: a}
- name: fields that are dropped
  userData: |
    @CLUSTER@
        CIDR: 10.0.0.0/8
        flags: [a]
      kubelet: {maxPods: 1, telemetry: true}
      featureGates: {FastImagePul: true, Novel: true}
      instance: {localStorage: {disabledMounts: [podlogs]}}
  want:
    - 'lt mandatory: did you mean "cidr"?'
    - 'lt mandatory: move it to spec.kubelet.flags'
    - 'lt mandatory: move it to spec.kubelet.config.maxPods'
    - 'lt advisory: "telemetry"; nodeadm will ignore it, unless the field is newer'
    - 'lt mandatory: did you mean "FastImagePull"?'
    - 'lt advisory: "Novel"'
    - 'lt mandatory: did you mean "PodLogs"?'
- name: a misspelt required field is one finding
  userData: "apiVersion: node.eks.aws/v1alpha1\nkind: NodeConfig\nspec:\n  cluster: {name: a, apiserverEndpoint: 'https://a', certificateAuthority: '@CA@', cidr: 10.0.0.0/16}\n"
  want: ['lt mandatory: did you mean "apiServerEndpoint"?']
- name: a cluster block outside spec is one finding
  userData: "apiVersion: node.eks.aws/v1alpha1\nkind: NodeConfig\ncluster: {name: a}\n"
  want: ['lt mandatory: move it to spec.cluster']
- name: YAML 1.1 types
  userData: |
    apiVersion: node.eks.aws/v1alpha1
    kind: NodeConfig
    spec:
      cluster: {name: on, id: 123, apiServerEndpoint: 'https://a', certificateAuthority: '@CA@', cidr: 10.0.0.0/16}
      kubelet: {flags: --v=5}
      containerd: {config: {a: b}}
      instance: {environment: {default: {PORT: 80}}}
      featureGates: {FastImagePull: "true"}
  want: ['lt mandatory: name is a boolean', 'lt mandatory: id is a number', 'lt mandatory: flags is a string, not a list', 'lt mandatory: config: |', 'lt mandatory: environment.*.* is a number', 'lt mandatory: without quotes']
- {name: a repeated key, userData: "@CLUSTER@\nspec:\n  kubelet: {}\n", want: ['lt mandatory: line 9: key "spec" is repeated'], unchecked: could not be read}
- {name: a second document, userData: "@CLUSTER@\n---\nkind: NodeConfig\n", want: ['lt mandatory: reads only the first'], unchecked: could not be read}
- {name: not YAML, userData: "@CLUSTER@\n   kubelet: {}\n", want: ['lt mandatory: not valid YAML'], unchecked: could not be read}
- {name: no apiVersion, group: default, userData: "MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=B\n\n--B\nContent-Type: application/node.eks.aws\n\nkind: Nodeconfig\n--B--", want: ['lt mandatory: has no apiVersion', 'lt mandatory: kind is "Nodeconfig"']}
- {name: an empty part, userData: "Content-Type: multipart/mixed; boundary=B\n\n--B\nContent-Type: application/node.eks.aws\n\n\n--B--", want: ['lt mandatory: is empty'], unchecked: could not be read}
- {name: a nested part, userData: "Content-Type: multipart/mixed; boundary=A\n\n--A\nContent-Type: multipart/mixed; boundary=B\n\n--B\nContent-Type: application/node.eks.aws\n\n@CLUSTER@\n--B--\n--A--", want: ['lt mandatory: not a top-level part'], unchecked: could not be read}
- name: a part in base64 is read
  group: default
  userData: "Content-Type: multipart/mixed; boundary=B\n\n--B\nContent-Type: application/node.eks.aws\n\nYXBpVmVyc2lvbjogdjEKa2luZDogTm9kZUNvbmZpZwo=\n--B--"
  want: ['lt mandatory: apiVersion is "v1"']
- name: the last part wins
  userData: "Content-Type: multipart/mixed; boundary=B\n\n--B\nContent-Type: application/node.eks.aws\n\napiVersion: node.eks.aws/v1alpha1\nkind: NodeConfig\nspec: {cluster: {cidr: wrong}}\n--B\nContent-Type: application/node.eks.aws\n\n@CLUSTER@\n--B--"
- name: values that only look present
  userData: "apiVersion: node.eks.aws/v1alpha1\nkind: NodeConfig\nspec:\n  cluster: {name: a, apiServerEndpoint: 'http://a', certificateAuthority: YQ==, cidr: 172.20.0.10, enableOutpost: true}\n"
  want: ['lt mandatory: not an https URL', 'lt mandatory: not a certificate', 'lt mandatory: not a CIDR', 'lt mandatory: has no field "id"']
- name: a folded certificate and a bare host
  userData: "apiVersion: node.eks.aws/v1alpha1\nkind: NodeConfig\nspec:\n  cluster:\n    name: a\n    cidr: 10.0.0.0/16\n    apiServerEndpoint: a.example\n    certificateAuthority: >\n      LS0t\n      LS1C\n"
  want: ['lt advisory: not an https URL', 'lt mandatory: has spaces']
- {name: a storage strategy, userData: "@CLUSTER@\n  instance: {localStorage: {strategy: RAID5}}\n", want: ['lt mandatory: unknown storage strategy']}
- {name: containerd's TOML, userData: "@CLUSTER@\n  containerd:\n    config: |\n      [a]\n      b = c\n", want: ['lt mandatory: line 12: spec.containerd.config is not valid TOML']}
- name: labels that the kubelet refuses
  userData: "@CLUSTER@\n  kubelet:\n    flags: ['--v=2 --node-labels=a=b,node-role.kubernetes.io/worker=', --node-labels, 'team=a/b']\n"
  resources: [{name: ng, type: NodeGroup, inputs: {labels: {k8s.io/a: !unknown x, node.kubernetes.io/b: c}}}]
  want: ['lt mandatory: "node-role.kubernetes.io/worker" is under a prefix', 'lt mandatory: invalid value', 'ng mandatory: labels["k8s.io/a"]']
- name: a partial NodeConfig beside an image
  userData: &partial "MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=B\n\n--B\nContent-Type: application/node.eks.aws\n\napiVersion: node.eks.aws/v1alpha1\nkind: NodeConfig\n--B--"
  want: ['lt mandatory: has no fields "name", "apiServerEndpoint", "certificateAuthority", "cidr"']
- {name: a partial NodeConfig that EKS merges, group: default, userData: *partial}
- name: a partial NodeConfig beside an unknown image
  resources: [{name: lt, type: LaunchTemplate, inputs: {imageId: !unknown x, userData: !base64 "apiVersion: node.eks.aws/v1alpha1\nkind: NodeConfig\n"}}]
  unchecked: the image is not known
- name: the cluster's own values
  userData: "@CLUSTER@"
  group: self-managed
  resources: [{name: c, type: Cluster, inputs: {name: shop}, outputs: {kubernetesNetworkConfig: {serviceIpv4Cidr: 172.20.0.0/24}}}]
- name: another service range
  userData: "@CLUSTER@"
  group: self-managed
  resources: [&other {name: c, type: Cluster, inputs: {name: shop}, outputs: {kubernetesNetworkConfig: {serviceIpv4Cidr: 10.100.0.0/16}}}]
  want: ['lt mandatory: the service range of cluster "c" is "10.100.0.0/16"']
- {name: another range with its own DNS address, userData: "@CLUSTER@\n  kubelet: {config: {clusterDNS: [169.254.20.10]}}", resources: [*other]}
- {name: a range that is not known yet, userData: "@CLUSTER@", resources: [{name: c, type: Cluster, inputs: {name: shop}}], unchecked: service range is not known}
- name: a VPC's range, with the cluster in another stack
  userData: "apiVersion: node.eks.aws/v1alpha1\nkind: NodeConfig\nspec:\n  cluster: {name: a, apiServerEndpoint: 'https://a', certificateAuthority: '@CA@', cidr: 10.0.0.0/16}\n"
  resources: [{name: vpc, type: Vpc, inputs: {cidrBlock: 10.0.0.0/16}}]
  want: ["lt advisory: is a VPC's range"]
- name: another cluster's name
  userData: "@CLUSTER@"
  resources: [{name: ng, type: NodeGroup, inputs: {clusterName: shop-1a2b, launchTemplate: {id: lt-1}}, dependsOn: {launchTemplate: [lt]}}]
  want: ['lt mandatory: "shop" here, but "shop-1a2b"']
- name: flags and settings that stop the kubelet
  userData: |
    @CLUSTER@
      kubelet:
        config: {maxPods: "110"}
        flags: ["--register-with-taints=a=b:NO_SCHEDULE,c:NoExecute", --node-labels=team=data science, --kubelet-extra-args]
  want: ['lt mandatory: maxPods is a string', 'lt mandatory: did you mean "NoSchedule"?', 'lt mandatory: "science" belongs to no flag', 'lt mandatory: not of the kubelet']
- name: another cluster's endpoint
  userData: "apiVersion: node.eks.aws/v1alpha1\nkind: NodeConfig\nspec:\n  cluster: {name: shop, apiServerEndpoint: 'https://a.eks.amazonaws.com', certificateAuthority: '@CA@', cidr: 10.0.0.0/16}\n"
  resources: [{name: c, type: Cluster, inputs: {name: shop}, outputs: {endpoint: "https://b.eks.amazonaws.com"}}]
  want: ['lt advisory: not that of cluster "c"']
  unchecked: service range is not known
- {name: a certificate as PEM, userData: "apiVersion: node.eks.aws/v1alpha1\nkind: NodeConfig\nspec:\n  cluster: {name: a, apiServerEndpoint: 'https://a', certificateAuthority: '-----BEGIN CERTIFICATE-----', cidr: 10.0.0.0/16}\n", want: ['lt mandatory: is PEM text']}
- {name: a certificate encoded twice, userData: "apiVersion: node.eks.aws/v1alpha1\nkind: NodeConfig\nspec:\n  cluster: {name: a, apiServerEndpoint: 'https://a', certificateAuthority: TFMwdExTMUNSVWRKVGc9PQ==, cidr: 10.0.0.0/16}\n", want: ['lt mandatory: encoded twice']}
- {name: evenly indented YAML, group: default, userData: "Content-Type: multipart/mixed; boundary=B\n\n--B\nContent-Type: application/node.eks.aws\n\n  apiVersion: node.eks.aws/v1alpha1\n  kind: NodeConfig\n--B--"}
- {name: an indented document marker, group: default, userData: "Content-Type: multipart/mixed; boundary=B\n\n--B\nContent-Type: application/node.eks.aws\n\n  ---\n  apiVersion: node.eks.aws/v1alpha1\n  kind: NodeConfig\n--B--", want: ['lt mandatory: not valid YAML'], unchecked: could not be read}
