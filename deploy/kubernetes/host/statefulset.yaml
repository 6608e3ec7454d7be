apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: host
spec:
  # A credential is one machine's. Another machine needs another copy of this, and its own token.
  replicas: 1
  # It dials out, so no Service of this name needs to exist.
  serviceName: host
  selector:
    matchLabels:
      app.kubernetes.io/name: neural-terminal-host
  template:
    metadata:
      labels:
        app.kubernetes.io/name: neural-terminal-host
    spec:
      # Whoever controls the server could use the token.
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsUser: 1000
        runAsGroup: 1000
        fsGroup: 1000
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: host
          image: neural-terminal
          args: [host]
          envFrom:
            - configMapRef:
                name: host-settings
            # Needed only until the volume holds a credential.
            - secretRef:
                name: host-token
                optional: true
          resources:
            requests:
              cpu: 500m
              memory: 2Gi
          volumeMounts:
            - name: home
              mountPath: /home/node
  volumeClaimTemplates:
    - metadata:
        name: home
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests:
            storage: 20Gi
