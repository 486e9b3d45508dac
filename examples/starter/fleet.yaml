# yaml-language-server: $schema=regatta.schema.json
apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: my-game
spec:
  # No `replicas` here: the autoscaler sets it, and applying this file again leaves it alone.
  template:
    spec:
      ports:
        - name: game
          containerPort: 7654
      template:
        spec:
          containers:
            - name: game
              # Kubernetes runs the image. One machine runs the command, from where `regatta up` was started.
              image: my-game
              imagePullPolicy: IfNotPresent
              command: [node, game.mjs]
