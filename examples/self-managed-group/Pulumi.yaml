name: self-managed-group
runtime: go
description: A bastion in an autoscaling Group, set up by cloud-config
