# A pod that is a machine of some workspace. Copy this folder, and change the image and the server. See docs/deployment.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: example
resources:
  - statefulset.yaml
images:
  - name: neural-terminal
    newName: registry.example.com/neural-terminal
    newTag: 0.1.0
configMapGenerator:
  - name: host-settings
    literals:
      - NEURAL_LABS_SERVER=https://terminal.example.com
      - NEURAL_LABS_LOG_FORMAT=json
