# One workspace. Copy this folder for each, and change the namespace, the image and the host here and in ingress.yaml.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: example
resources:
  - ../workspace
  - ingress.yaml
images:
  - name: neural-terminal
    newName: registry.example.com/neural-terminal
    newTag: 0.1.0
configMapGenerator:
  - name: settings
    literals:
      - NEURAL_LABS_PUBLIC_ORIGIN=https://terminal.example.com
      - NEURAL_LABS_LOG_FORMAT=json
