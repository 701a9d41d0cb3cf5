apiVersion: v1
kind: Namespace
metadata:
  name: ingress-example
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: cilium-ingress
  namespace: ingress-example
---
apiVersion: v1
kind: Service
metadata:
  name: metrics
  namespace: ingress-example
spec:
  type: LoadBalancer
  ports:
    - port: 9090
---
apiVersion: v1
kind: Service
metadata:
  name: cilium-ingress
  namespace: ingress-example
spec:
  type: LoadBalancer
  ports:
    - port: 80
