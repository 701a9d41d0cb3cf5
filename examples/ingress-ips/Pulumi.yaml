name: ingress-ips
runtime: go
description: The load-balancer IPs of one Service in an Output of mixed resources
