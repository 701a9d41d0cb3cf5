name: python-eks
runtime: python
description: An EKS cluster whose nodes get AL2023 user data from the cluster's Outputs
