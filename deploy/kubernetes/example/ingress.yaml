# Add your controller's annotations for long requests and large bodies: see "Behind a proxy" in docs/configuration.md.
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: workspace
spec:
  tls:
    - hosts: [terminal.example.com]
      secretName: tls
  rules:
    - host: terminal.example.com
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: workspace
                port:
                  name: http
