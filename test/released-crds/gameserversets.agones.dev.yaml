# Made by `npm run generate`. Do not edit.
group: agones.dev
names:
  kind: GameServerSet
  plural: gameserversets
  singular: gameserverset
  shortNames:
    - gss
    - gsset
scope: Namespaced
versions:
  - name: v1
    served: true
    storage: true
    subresources:
      status: {}
      scale:
        specReplicasPath: .spec.replicas
        statusReplicasPath: .status.replicas
    additionalPrinterColumns:
      - name: Scheduling
        type: string
        jsonPath: .spec.scheduling
      - name: Desired
        type: integer
        jsonPath: .spec.replicas
      - name: Current
        type: integer
        jsonPath: .status.replicas
      - name: Allocated
        type: integer
        jsonPath: .status.allocatedReplicas
      - name: Ready
        type: integer
        jsonPath: .status.readyReplicas
      - name: Age
        type: date
        jsonPath: .metadata.creationTimestamp
    schema:
      openAPIV3Schema:
        type: object
        description: A number of game servers of one unchanging template. A Fleet keeps one for each version.
        required:
          - spec
        properties:
          spec:
            type: object
            required:
              - replicas
              - template
            properties:
              replicas:
                type: integer
                format: int32
                minimum: 0
                default: 0
                description: How many servers to keep, Allocated ones included.
              scheduling:
                type: string
                enum:
                  - Packed
                  - Distributed
                description: Packed (default) fills few nodes; Distributed spreads over many.
              allocationOverflow:
                type: object
                properties:
                  labels:
                    type: object
                    additionalProperties:
                      type: string
                  annotations:
                    type: object
                    additionalProperties:
                      type: string
                description: Put on Allocated servers that are beyond `replicas` after a scale-down or a rollout.
                nullable: true
              priorities:
                type: array
                items:
                  type: object
                  required:
                    - type
                    - key
                    - order
                  properties:
                    type:
                      type: string
                      enum:
                        - Counter
                        - List
                    key:
                      type: string
                      minLength: 1
                      description: The name of the counter or list.
                    order:
                      type: string
                      enum:
                        - Ascending
                        - Descending
                      default: Ascending
                      description: Ascending takes the server with the least spare room first.
                description: Which servers a scale-down takes first, by spare room.
                nullable: true
              template:
                type: object
                required:
                  - spec
                properties:
                  metadata:
                    type: object
                    properties:
                      labels:
                        type: object
                        additionalProperties:
                          type: string
                      annotations:
                        type: object
                        additionalProperties:
                          type: string
                      name:
                        type: string
                        description: Ignored.
                      generateName:
                        type: string
                        description: Ignored.
                      namespace:
                        type: string
                        description: Ignored.
                      creationTimestamp:
                        type: string
                        format: date-time
                        description: Ignored.
                        nullable: true
                  spec:
                    type: object
                    required:
                      - template
                    properties:
                      template: POD_TEMPLATE
                      container:
                        type: string
                        maxLength: 63
                        pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?)?$
                        description: The game container's name. Needed when there are several containers.
                      ports:
                        type: array
                        items:
                          type: object
                          properties:
                            name:
                              type: string
                              description: Shown beside the number in status and in allocation replies.
                            portPolicy:
                              type: string
                              enum:
                                - Dynamic
                                - Static
                                - Passthrough
                                - None
                              description: "Dynamic (default): a free host port. Static: `hostPort` as given. Passthrough: a free port, the same inside the container. None: no host port."
                            range:
                              type: string
                              description: The named range that the port comes from. Default `default`.
                            protocol:
                              type: string
                              enum:
                                - UDP
                                - TCP
                                - TCPUDP
                              description: Default UDP.
                            container:
                              type: string
                              description: "The container that listens. Default: the game container."
                            containerPort:
                              type: integer
                              format: int32
                              minimum: 1
                              maximum: 65535
                              description: The port that the container listens on.
                            hostPort:
                              type: integer
                              format: int32
                              minimum: 1
                              maximum: 65535
                              description: The port that players connect to. Set it only under Static.
                        nullable: true
                      health:
                        type: object
                        properties:
                          disabled:
                            type: boolean
                            description: Turns health checking off.
                          initialDelaySeconds:
                            type: integer
                            format: int32
                            minimum: 0
                            description: The wait before the first check. Default 5.
                          periodSeconds:
                            type: integer
                            format: int32
                            minimum: 0
                            description: The longest gap between pings. Default 5.
                          failureThreshold:
                            type: integer
                            format: int32
                            minimum: 1
                            description: Missed periods in a row that make the server Unhealthy. Default 3.
                      scheduling:
                        type: string
                        enum:
                          - Packed
                          - Distributed
                        description: Packed (default) fills few nodes; Distributed spreads over many.
                      sdkServer:
                        type: object
                        properties:
                          logLevel:
                            type: string
                            enum:
                              - Error
                              - Info
                              - Debug
                              - Trace
                            description: Default Info.
                          grpcPort:
                            type: integer
                            format: int32
                            minimum: 1
                            maximum: 65535
                            description: Default 9357.
                          httpPort:
                            type: integer
                            format: int32
                            minimum: 1
                            maximum: 65535
                            description: Default 9358.
                      players:
                        type: object
                        properties:
                          initialCapacity:
                            type: integer
                            format: int64
                            minimum: 0
                        description: Needs the PlayerTracking gate.
                        nullable: true
                      counters:
                        type: object
                        additionalProperties:
                          type: object
                          required:
                            - count
                            - capacity
                          properties:
                            count:
                              type: integer
                              format: int64
                              minimum: 0
                              default: 0
                            capacity:
                              type: integer
                              format: int64
                              minimum: 0
                              default: 1000
                        maxProperties: 1000
                        description: Counters that the server starts with.
                        nullable: true
                      lists:
                        type: object
                        additionalProperties:
                          type: object
                          required:
                            - capacity
                            - values
                          properties:
                            capacity:
                              type: integer
                              format: int64
                              minimum: 0
                              maximum: LIST_ITEMS_MAX
                              default: 1000
                            values:
                              type: array
                              items:
                                type: string
                              maxItems: LIST_ITEMS_MAX
                              x-kubernetes-list-type: set
                              default: []
                        maxProperties: 1000
                        description: Lists that the server starts with.
                        nullable: true
                      eviction:
                        type: object
                        properties:
                          safe:
                            type: string
                            enum:
                              - Never
                              - OnUpgrade
                              - Always
                            description: "Who may evict the Pod. Never (default): nobody. OnUpgrade: a drain. Always: a cluster autoscaler too."
                description: The GameServer to run. On a Fleet, any change starts a rollout.
          status:
            type: object
            required:
              - replicas
              - readyReplicas
              - reservedReplicas
              - allocatedReplicas
              - shutdownReplicas
            properties:
              replicas:
                type: integer
                format: int32
                minimum: 0
                default: 0
                description: Servers that are not leaving, in any state.
              readyReplicas:
                type: integer
                format: int32
                minimum: 0
                default: 0
                description: Ready servers.
              reservedReplicas:
                type: integer
                format: int32
                minimum: 0
                default: 0
                description: Reserved servers.
              allocatedReplicas:
                type: integer
                format: int32
                minimum: 0
                default: 0
                description: Allocated servers.
              players:
                type: object
                required:
                  - count
                  - capacity
                properties:
                  count:
                    type: integer
                    format: int64
                    default: 0
                  capacity:
                    type: integer
                    format: int64
                    default: 0
                nullable: true
              counters:
                type: object
                additionalProperties:
                  type: object
                  required:
                    - count
                    - capacity
                    - allocatedCount
                    - allocatedCapacity
                  properties:
                    count:
                      type: integer
                      format: int64
                      default: 0
                    capacity:
                      type: integer
                      format: int64
                      default: 0
                    allocatedCount:
                      type: integer
                      format: int64
                      default: 0
                    allocatedCapacity:
                      type: integer
                      format: int64
                      default: 0
                description: Sums for each counter.
                nullable: true
              lists:
                type: object
                additionalProperties:
                  type: object
                  required:
                    - count
                    - capacity
                    - allocatedCount
                    - allocatedCapacity
                  properties:
                    count:
                      type: integer
                      format: int64
                      default: 0
                    capacity:
                      type: integer
                      format: int64
                      default: 0
                    allocatedCount:
                      type: integer
                      format: int64
                      default: 0
                    allocatedCapacity:
                      type: integer
                      format: int64
                      default: 0
                description: Sums for each list.
                nullable: true
              observedGeneration:
                type: integer
                format: int64
                description: The `metadata.generation` that this status answers.
              conditions:
                type: array
                items:
                  type: object
                  required:
                    - type
                    - status
                  properties:
                    type:
                      type: string
                    status:
                      type: string
                      enum:
                        - "True"
                        - "False"
                        - Unknown
                    reason:
                      type: string
                    message:
                      type: string
                    lastTransitionTime:
                      type: string
                      format: date-time
                description: Whether it is progressing, and if not, why.
              shutdownReplicas:
                type: integer
                format: int32
                minimum: 0
                default: 0
                description: Servers that are leaving.
