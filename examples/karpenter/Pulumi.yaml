name: karpenter
runtime: go
description: An EC2NodeClass with user data from Outputs, and tags for its instances
