name: machine-list
runtime: go
description: A Kubernetes List of Machines, in YAML, from instances' Outputs
