# Made by `npm run generate`. Do not edit.
group: agones.dev
names:
  kind: GameServer
  plural: gameservers
  singular: gameserver
  shortNames:
    - gs
scope: Namespaced
versions:
  - name: v1
    served: true
    storage: true
    subresources:
      scale:
        specReplicasPath: .spec.immutableReplicas
        statusReplicasPath: .status.immutableReplicas
    selectableFields: SELECTABLE_FIELDS
    additionalPrinterColumns:
      - name: State
        type: string
        jsonPath: .status.state
      - name: Address
        type: string
        jsonPath: .status.address
      - name: Port
        type: string
        jsonPath: .status.ports[0].port
      - name: Node
        type: string
        jsonPath: .status.nodeName
      - name: Age
        type: date
        jsonPath: .metadata.creationTimestamp
    schema:
      openAPIV3Schema:
        type: object
        description: One dedicated game server and the Pod that runs it.
        required:
          - spec
        properties:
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
              immutableReplicas:
                type: integer
                description: Always 1. It exists for the scale subresource, which disruption budgets need.
                default: 1
                minimum: 1
                maximum: 1
          status:
            type: object
            required:
              - state
            properties:
              state:
                type: string
                enum:
                  - PortAllocation
                  - Creating
                  - Starting
                  - Scheduled
                  - RequestReady
                  - Ready
                  - Reserved
                  - Allocated
                  - Shutdown
                  - Error
                  - Unhealthy
                default: PortAllocation
              ports:
                type: array
                items:
                  type: object
                  required:
                    - port
                  properties:
                    name:
                      type: string
                    port:
                      type: integer
                      format: int32
                      default: 0
                nullable: true
              address:
                type: string
                description: Where players connect. Empty until the server is placed.
              addresses:
                type: array
                items:
                  type: object
                  required:
                    - type
                    - address
                  properties:
                    type:
                      type: string
                      default: ""
                    address:
                      type: string
                      default: ""
                description: All of the Node's addresses, then the Pod's.
                nullable: true
              nodeName:
                type: string
              reservedUntil:
                type: string
                format: date-time
                description: When a reservation runs out.
                nullable: true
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
                  ids:
                    type: array
                    items:
                      type: string
                    nullable: true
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
                description: The live counters.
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
                description: The live lists.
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
              immutableReplicas:
                type: integer
                description: Always 1. It exists for the scale subresource, which disruption budgets need.
                default: 1
                minimum: 1
                maximum: 1
            default:
              state: PortAllocation
