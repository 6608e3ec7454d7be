# What every workspace has. Apply it through a copy of ../example.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - statefulset.yaml
  - service.yaml
  - network-policy.yaml
