name: eks-al2023
runtime: go
description: EKS nodes on a custom AL2023 image, tagged, in one update
