# Push the image to your registry and name it below. Put a key in the Secret: with none, catenc refuses to start.
apiVersion: v1
kind: Secret
metadata:
  name: catenc
stringData:
  api-key: ""
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: catenc-models
spec:
  # For more than one replica, use ReadWriteMany on a file system that has flock, such as NFSv4.
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 10Gi}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: catenc
spec:
  replicas: 1
  strategy: {type: Recreate} # with ReadWriteMany, RollingUpdate
  selector:
    matchLabels: {app: catenc}
  template:
    metadata:
      labels: {app: catenc}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: catenc
          image: catenc:0.1.0
          env:
            - {name: CATENC_API_KEY_FILE, value: /keys/api-key}
          ports:
            - {name: http, containerPort: 8080}
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 5
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 10
          lifecycle:
            # Lets the Service stop sending requests before catenc stops taking them.
            preStop:
              exec: {command: [sleep, "5"]}
          resources:
            requests: {cpu: 250m, memory: 256Mi}
            limits: {cpu: "2", memory: 1Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: models, mountPath: /data}
            - {name: spill, mountPath: /var/tmp}
            - {name: keys, mountPath: /keys, readOnly: true}
      volumes:
        - name: models
          persistentVolumeClaim: {claimName: catenc-models}
        - name: spill
          emptyDir: {sizeLimit: 10Gi}
        - name: keys
          secret: {secretName: catenc}
---
apiVersion: v1
kind: Service
metadata:
  name: catenc
spec:
  selector: {app: catenc}
  ports:
    - {name: http, port: 8080, targetPort: http}
