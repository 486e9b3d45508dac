apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: guess
spec:
  replicas: 3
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
              image: regatta-example-game
              imagePullPolicy: IfNotPresent
              command: [node, examples/game.js]
