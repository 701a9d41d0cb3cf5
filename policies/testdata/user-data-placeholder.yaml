- name: one slot of a template was missed
  userData: |
    #!/bin/bash
    /etc/eks/bootstrap.sh shop --apiserver-endpoint <KUBE_API>
  want: ['lt mandatory: line 2: slot "<KUBE_API>" was never filled']
- name: in a NodeConfig every style is certain
  userData: |
    apiVersion: node.eks.aws/v1alpha1
    kind: NodeConfig
    spec:
      cluster:
        name: {{ cluster_name }}
        apiServerEndpoint: https://<your endpoint>
        certificateAuthority: ${ca}  # not <this>
        cidr: __CIDR__
      kubelet:
        flags: ["--node-labels=id=$(hostname)"]
  want: ['lt mandatory: {{ cluster_name }}', 'lt mandatory: <your endpoint>', 'lt mandatory: ${ca}', 'lt mandatory: __CIDR__', 'lt mandatory: $(hostname)']
- name: in Bottlerocket's settings
  userData: "[settings.kubernetes]\ncluster-name = <name>\n"
  want: ['lt mandatory: <name>']
- name: in a Windows script
  userData: "<powershell>\n<# takes <NAME>\n <OTHER> #>\n& $a -EKSClusterName \"<CLUSTER>\"\n</powershell>\n<persist>true</persist>"
  want: ['lt mandatory: <CLUSTER>']
- name: in a script most are likely
  userData: |
    #!/bin/bash
    echo "ECS_CLUSTER=<CLUSTER_NAME>" >>/etc/ecs/ecs.config
    aws s3 cp "s3://${bucket_name}/a" /opt
    echo "{{ region }}"
    printf 'load %!d(MISSING)'
  want: ['lt advisory: <CLUSTER_NAME>', 'lt advisory: ${bucket_name}', 'lt advisory: {{ region }}', 'lt mandatory: lacked its value']
- name: a JavaScript slot in plain quotes
  userData: "#!/bin/bash\ncurl ${cluster.endpoint}\n"
  want: ['lt mandatory: ${cluster.endpoint}']
- name: cloud-config expands nothing
  userData: "#cloud-config\nhostname: ${name}\nruncmd:\n  - echo ${HOME} {{ ds.meta_data.instance_id }}\n"
  want: ['lt mandatory: ${name}', 'lt mandatory: ## template: jinja']
- name: Jinja that is asked for
  userData: "## template: jinja\n#cloud-config\nhostname: {{ v1.instance_id }}\n"
- name: ordinary scripts
  userData: |
    #!/bin/bash
    # usage: join <CLUSTER>
    log_dir=/var/log; for each_file in a b; do echo "${log_dir}/${each_file} ${HOME} ${http_proxy}"; done
    read -r first_word <input.txt; echo "${first_word} ${other_word:-none}"
    cat <<EOF>/etc/a.conf
    <VirtualHost *:80>
    <ROOT><item-name>a</item-name><br></ROOT>
    failregex = from <HOST> (?P<USER_NAME>.*)
    Map<UUID> node=<NODE_NAME>
    #include <linux_thing>
    EOF
    sed -i "s/<NODE_NAME>/$(hostname)/" /etc/a.conf
    docker inspect -f '{{.Id}} {{range .Mounts}}{{end}}' a
    echo "Usage: a <FILE>" '${{ github.sha }}' '{{resolve:ssm:a}}' __FILE__ 100%%
- name: another tool's template
  userData: "#cloud-config\nwrite_files:\n  - path: /a.j2\n    content: 'a={{ item }} ${b}'\n"
- name: containerd's own templates
  userData: "@CLUSTER@\n  containerd:\n    config: |\n      image = \"{{.SandboxImage}}\"\n"
- {name: free text in Bottlerocket's settings, userData: "[settings]\nmotd = \"$(id) ${a} <b>\"\n"}
- {name: free text in a NodeConfig, userData: "@CLUSTER@\n  kubelet:\n    config: {providerID: $(id)}\n    flags:\n      - --provider-id=${id}\n", want: ['lt advisory: ${id}']}
- name: a name that was quoted to stay as it is
  userData: "apiVersion: node.eks.aws/v1alpha1\nkind: NodeConfig\nspec:\n  cluster:\n    name: \"$(id)\"\n    apiServerEndpoint: https://a\n    certificateAuthority: @CA@\n    cidr: 10.0.0.0/16\n"
- {name: a quoted slot for the name, group: BOTTLEROCKET_x86_64, userData: "[settings.kubernetes]\ncluster-name = \"${cluster_name}\"\n", want: ['lt mandatory: ${cluster_name}']}
- {name: a JavaScript object, userData: "#!/bin/sh\necho [object Promise]\n", want: ['lt advisory: [object Promise]']}
- {name: a CloudFormation parameter, userData: "#!/bin/sh\naws s3 ls --region ${AWS::Region}\n", want: ['lt advisory: ${AWS::Region}']}
- name: Terraform's variables in cloud-config
  userData: "#cloud-config\n# ${not_this}\nwrite_files: [{path: /a, content: 'db=${db_host}'}]\nruncmd:\n  - log_dir=/a; ls ${log_dir}\n"
  want: ['lt advisory: line 3: slot "${db_host}"']
