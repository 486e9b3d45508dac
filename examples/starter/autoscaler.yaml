# yaml-language-server: $schema=regatta.schema.json
# Keeps three servers Ready, however many matches are in play.
apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata:
  name: my-game
spec:
  fleetName: my-game
  policy:
    type: Buffer
    buffer:
      bufferSize: 3
      maxReplicas: 20
  sync:
    type: FixedInterval
    fixedInterval:
      seconds: 2
