- name: a start of the agent that waits for itself
  userData: |
    #!/bin/bash
    echo ECS_CLUSTER=orders >> /etc/ecs/ecs.config
    sudo systemctl enable --now ecs
  config: &raised {ecs-bootstrap: {enforcementLevel: mandatory}}
  want: ['lt mandatory: line 3: the script waits for the ecs unit to start']
- name: faults that are not proven stay advisory
  userData: |
    #!/bin/bash
    if [ -e /spare ]; then systemctl start ecs; fi
    echo ECS_INSTANCE_ATTRIBUTES=stack >> /etc/ecs/ecs.config
    sed -i 's/=stack/={}/' /etc/ecs/ecs.config
  config: *raised
  want: ['lt advisory: line 2: the script waits', 'lt advisory: line 3: ECS_INSTANCE_ATTRIBUTES']
- name: starts that do not wait
  userData: |
    #!/bin/bash
    systemctl enable --now --no-block ecs.service
    systemctl restart ecs &
    (sleep 30; systemctl start ecs) &
    systemctl try-restart ecs
    systemctl enable ecs
    timeout 5 systemctl start ecs
    cat > /usr/local/bin/mend <<EOF
    systemctl restart ecs
    EOF
- name: a unit that no longer waits
  userData: "#!/bin/bash\nsed -i '/After=cloud-final.service/d' /usr/lib/systemd/system/ecs.service\nsystemctl start ecs\n"
- name: a start in cloud-config
  userData: "#cloud-config\nruncmd:\n  - echo a\n  - [systemctl, restart, ecs]\n"
  want: ['lt advisory: line 4: the script waits']
- name: JSON whose quotes the shell takes
  userData: |
    #!/bin/bash
    echo ECS_INSTANCE_ATTRIBUTES={"stack":"prod"} >> /etc/ecs/ecs.config
    echo ECS_CONTAINER_INSTANCE_TAGS={\"a\":\"b\",\"c\":\"d\"} >> /etc/ecs/ecs.config
    echo "ECS_AVAILABLE_LOGGING_DRIVERS=["awslogs"]" | sudo tee -a /etc/ecs/ecs.config
    echo ECS_ENGINE_AUTH_DATA={"$REGISTRY":{}} ECS >> /tmp/other
    echo ECS_ENGINE_AUTH_DATA={"hub":{"auth":"$AUTH"}} >> /etc/ecs/ecs.config
    tee -a /etc/ecs/ecs.config <<'EOF'
    ECS_RESERVED_PORTS=22,2375
    ECS_RESERVED_PORTS_UDP=["53"]
    ECS_AWSVPC_ADDITIONAL_LOCAL_ROUTES='["10.0.15.0/24"]'
    EOF
  config: *raised
  want:
    - 'lt mandatory: line 2: ECS_INSTANCE_ATTRIBUTES is not the JSON that the agent wants, once the shell has had its quotes; the agent will exit'
    - 'lt mandatory: line 3: ECS_CONTAINER_INSTANCE_TAGS'
    - 'lt advisory: line 4: ECS_AVAILABLE_LOGGING_DRIVERS'
    - 'lt advisory: line 6: ECS_ENGINE_AUTH_DATA'
    - 'lt advisory: line 8: ECS_RESERVED_PORTS is'
    - 'lt advisory: line 9: ECS_RESERVED_PORTS_UDP'
    - 'lt mandatory: line 10: ECS_AWSVPC_ADDITIONAL_LOCAL_ROUTES'
- name: JSON that reaches the file
  userData: |
    #!/bin/bash
    zone=a tags=$(cat /tmp/tags)
    {
      echo 'ECS_AVAILABLE_LOGGING_DRIVERS=["json-file","awslogs"]'
      echo "ECS_AWSVPC_ADDITIONAL_LOCAL_ROUTES=[\"10.0.15.0/24\"]"
      echo ECS_RESERVED_PORTS=22
    } > /etc/ecs/ecs.config
    cat <<EOF >> /etc/ecs/ecs.config
    # the last line for a key counts
    ECS_RESERVED_PORTS=[22, 2375]
    ECS_INSTANCE_ATTRIBUTES={"zone": "$zone"}
    ECS_CONTAINER_INSTANCE_TAGS=$tags
    EOF
    echo ECS_RESERVED_PORTS_UDP=53 | sed 's/53/[53]/' >> /etc/ecs/ecs.config
- name: a file that is written as if for a shell
  userData: "#cloud-config\nwrite_files:\n  - path: /etc/ecs/ecs.config\n    content: |\n      ECS_CLUSTER=\"orders\"\n      export ECS_LOGLEVEL=debug\n"
  want: ['lt advisory: line 5: ECS_CLUSTER reaches the file with quotes', 'lt advisory: line 6: the line for "ECS_LOGLEVEL" is not plain KEY=value']
- name: a second write that empties the file
  userData: "#!/bin/bash\necho ECS_CLUSTER=orders > /etc/ecs/ecs.config\necho ECS_LOGLEVEL=debug > /etc/ecs/ecs.config\n"
  want: ['lt advisory: line 3: this command empties ecs.config; the agent will not get "ECS_CLUSTER"']
- {name: an empty name, userData: "#!/bin/bash\necho ECS_CLUSTER= >> /etc/ecs/ecs.config\n", want: ['lt advisory: ECS_CLUSTER is empty']}
- name: no cluster, where a capacity provider shows that it is ECS
  userData: "#!/bin/bash\nexport ECS_CLUSTER=orders\n"
  resources: &capacity
    - &group {name: asg, type: Group, inputs: {name: pool, launchTemplate: {id: lt-1}}, dependsOn: {launchTemplate: [lt]}}
    - &provider
      name: cp
      type: aws:ecs/capacityProvider:CapacityProvider
      inputs: {name: pool, autoScalingGroupProvider: {autoScalingGroupArn: !unknown x}}
      dependsOn: {autoScalingGroupProvider: [asg]}
  want: ['lt advisory: names no cluster; the instance will join the cluster named "default"; append ECS_CLUSTER=NAME']
- name: no user data, linked by the group's ARN
  resources:
    - {name: lt, type: LaunchTemplate, inputs: {imageId: resolve:ssm:/aws/service/bottlerocket/aws-ecs-2/x86_64/latest/image_id}}
    - *group
    - name: cp
      type: aws-native:ecs:CapacityProvider
      inputs: {autoScalingGroupProvider: {autoScalingGroupArn: "arn:aws:autoscaling:eu-west-1:111122223333:autoScalingGroup:1:autoScalingGroupName/pool"}}
  want: ['lt advisory: it has no user data; the instance will join the cluster named "default"; set cluster under [settings.ecs]']
- name: a group that only its ARN names
  userData: "#!/bin/bash\nyum -y update\n"
  resources:
    - name: asg
      type: Group
      inputs: {launchTemplate: {id: lt-1}}
      outputs: {arn: &arn "arn:aws:autoscaling:eu-west-1:111122223333:autoScalingGroup:1:autoScalingGroupName/pool"}
      dependsOn: {launchTemplate: [lt]}
    - {name: cp, type: aws:ecs/capacityProvider:CapacityProvider, inputs: {autoScalingGroupProvider: {autoScalingGroupArn: *arn}}}
  want: ['lt advisory: names no cluster']
- {name: a cluster on Linux, userData: &orders "#!/bin/bash\necho ECS_CLUSTER=orders >> /etc/ecs/ecs.config\n", resources: *capacity}
- name: a file that is fetched
  userData: "#!/bin/bash\naws s3 cp s3://settings/agent /etc/ecs/ecs.config\n"
  resources: *capacity
  unchecked: cannot be told from its text
- {name: a cluster on Bottlerocket, userData: "[settings.ecs]\ncluster = 'orders'\n", resources: *capacity}
- {name: no cluster on Bottlerocket, userData: "[settings.ecs]\nloglevel = 'debug'\n", resources: *capacity, want: ['lt advisory: [settings.ecs]']}
- {name: a cluster on Windows, userData: "<powershell>\nInitialize-ECSAgent -EnableTaskIAMRole -Cluster orders\n</powershell>", resources: *capacity}
- name: no cluster on Windows
  userData: "<powershell>\nInitialize-ECSAgent -EnableTaskIAMRole\n</powershell>"
  resources: *capacity
  want: ['lt advisory: Initialize-ECSAgent -Cluster NAME']
- name: a name without the suffix that Pulumi gave the cluster
  userData: *orders
  resources:
    - *group
    - *provider
    - {name: link, type: "aws:ecs/clusterCapacityProviders:ClusterCapacityProviders", inputs: {clusterName: orders-1a2b3c4, capacityProviders: [pool]}}
  want: ['lt advisory: the cluster is "orders" here, but the capacity provider is attached to "orders-1a2b3c4"']
- name: the default cluster needs no name
  userData: "#!/bin/bash\nyum update -y\n"
  resources:
    - *group
    - *provider
    - {name: link, type: "aws-native:ecs:ClusterCapacityProviderAssociations", inputs: {cluster: default, capacityProviders: [pool]}}
