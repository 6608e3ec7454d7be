apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: workspace
spec:
  # One server serves a workspace. More teams means more workspaces, never more replicas.
  replicas: 1
  serviceName: workspace
  selector:
    matchLabels:
      app.kubernetes.io/name: neural-terminal
  template:
    metadata:
      labels:
        app.kubernetes.io/name: neural-terminal
    spec:
      # Everyone with a shell could use the token.
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsUser: 1000
        runAsGroup: 1000
        fsGroup: 1000
        # The default makes every file group-writable at each start, and ssh then refuses its keys.
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: workspace
          image: neural-terminal
          envFrom:
            - configMapRef:
                name: settings
            - secretRef:
                name: secrets
                optional: true
          ports:
            - name: http
              containerPort: 18790
          securityContext:
            # For sudo.
            allowPrivilegeEscalation: true
          # There is no liveness probe: restarting a server that a heavy build has slowed would end every shell.
          readinessProbe:
            httpGet:
              path: /healthz
              port: http
            timeoutSeconds: 5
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
