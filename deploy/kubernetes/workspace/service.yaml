apiVersion: v1
kind: Service
metadata:
  name: workspace
spec:
  clusterIP: None
  selector:
    app.kubernetes.io/name: neural-terminal
  ports:
    - name: http
      port: 18790
      targetPort: http
