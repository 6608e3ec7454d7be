# Other pods, other workspaces among them, reach the server and none of the ports that people open from a shell.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: workspace
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: neural-terminal
  policyTypes: [Ingress]
  ingress:
    - ports:
        - port: http
