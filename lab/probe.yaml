# Created as a dry run, to see that admission and the aggregated API answer. The allocation matches nothing.
apiVersion: agones.dev/v1
kind: GameServer
metadata:
  generateName: probe-
spec:
  template:
    spec:
      containers:
        - name: game
          image: none
---
apiVersion: allocation.agones.dev/v1
kind: GameServerAllocation
spec:
  selectors:
    - matchLabels:
        lab.local/probe: none
