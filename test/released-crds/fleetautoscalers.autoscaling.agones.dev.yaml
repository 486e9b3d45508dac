# Made by `npm run generate`. Do not edit.
group: autoscaling.agones.dev
names:
  kind: FleetAutoscaler
  plural: fleetautoscalers
  singular: fleetautoscaler
  shortNames:
    - fas
scope: Namespaced
versions:
  - name: v1
    served: true
    storage: true
    subresources:
      status: {}
    additionalPrinterColumns:
      - name: Fleet
        type: string
        jsonPath: .spec.fleetName
      - name: Policy
        type: string
        jsonPath: .spec.policy.type
      - name: Current
        type: integer
        jsonPath: .status.currentReplicas
      - name: Desired
        type: integer
        jsonPath: .status.desiredReplicas
      - name: Age
        type: date
        jsonPath: .metadata.creationTimestamp
    schema:
      openAPIV3Schema:
        type: object
        description: Sets one Fleet's `replicas` by a policy.
        required:
          - spec
        properties:
          spec:
            type: object
            required:
              - fleetName
              - policy
            properties:
              fleetName:
                type: string
                minLength: 1
                maxLength: 63
                pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
              policy:
                type: object
                required:
                  - type
                properties:
                  type:
                    type: string
                    enum:
                      - Buffer
                      - Webhook
                      - Counter
                      - List
                      - Wasm
                      - Schedule
                      - Chain
                  buffer:
                    type: object
                    required:
                      - bufferSize
                      - maxReplicas
                    properties:
                      bufferSize:
                        x-kubernetes-int-or-string: true
                        description: "Servers to keep beyond the Allocated ones: a number, or a share such as `20%`."
                      minReplicas:
                        type: integer
                        format: int32
                        minimum: 0
                      maxReplicas:
                        type: integer
                        format: int32
                        minimum: 1
                    nullable: true
                  webhook:
                    type: object
                    properties:
                      url:
                        type: string
                        description: A full URL. Give this or `service`.
                      service:
                        type: object
                        required:
                          - name
                        properties:
                          name:
                            type: string
                          namespace:
                            type: string
                          path:
                            type: string
                          port:
                            type: integer
                            format: int32
                      caBundle:
                        type: string
                        format: byte
                        description: Base64 PEM of the roots to trust.
                        nullable: true
                    nullable: true
                  counter:
                    type: object
                    required:
                      - key
                      - bufferSize
                      - maxCapacity
                    properties:
                      key:
                        type: string
                        description: The name of the counter or list.
                      bufferSize:
                        x-kubernetes-int-or-string: true
                        description: "Free room to keep: a number, or a share such as `20%`."
                      minCapacity:
                        type: integer
                        format: int64
                        minimum: 0
                      maxCapacity:
                        type: integer
                        format: int64
                        minimum: 1
                    nullable: true
                  list:
                    type: object
                    required:
                      - key
                      - bufferSize
                      - maxCapacity
                    properties:
                      key:
                        type: string
                        description: The name of the counter or list.
                      bufferSize:
                        x-kubernetes-int-or-string: true
                        description: "Free room to keep: a number, or a share such as `20%`."
                      minCapacity:
                        type: integer
                        format: int64
                        minimum: 0
                      maxCapacity:
                        type: integer
                        format: int64
                        minimum: 1
                    nullable: true
                  wasm:
                    type: object
                    required:
                      - from
                    properties:
                      from:
                        type: object
                        required:
                          - url
                        properties:
                          url:
                            type: object
                            properties:
                              url:
                                type: string
                                description: A full URL. Give this or `service`.
                              service:
                                type: object
                                required:
                                  - name
                                properties:
                                  name:
                                    type: string
                                  namespace:
                                    type: string
                                  path:
                                    type: string
                                  port:
                                    type: integer
                                    format: int32
                              caBundle:
                                type: string
                                format: byte
                                description: Base64 PEM of the roots to trust.
                                nullable: true
                      function:
                        type: string
                        default: scale
                        description: The export to call.
                      config:
                        type: object
                        additionalProperties:
                          type: string
                        description: Values that the module can read.
                      hash:
                        type: string
                        pattern: ^([a-fA-F0-9]{64})?$
                        description: The module's SHA-256.
                    nullable: true
                  schedule:
                    type: object
                    required:
                      - policy
                    properties:
                      between:
                        type: object
                        properties:
                          start:
                            type: string
                            format: date-time
                            nullable: true
                          end:
                            type: string
                            format: date-time
                            nullable: true
                      activePeriod:
                        type: object
                        properties:
                          timezone:
                            type: string
                            description: An IANA name. Default UTC.
                          startCron:
                            type: string
                            description: When each window opens.
                          duration:
                            type: string
                            description: How long each window lasts, such as `2h45m`.
                      policy:
                        type: object
                        required:
                          - type
                        properties:
                          type:
                            type: string
                            enum:
                              - Buffer
                              - Webhook
                              - Counter
                              - List
                              - Wasm
                          buffer:
                            type: object
                            required:
                              - bufferSize
                              - maxReplicas
                            properties:
                              bufferSize:
                                x-kubernetes-int-or-string: true
                                description: "Servers to keep beyond the Allocated ones: a number, or a share such as `20%`."
                              minReplicas:
                                type: integer
                                format: int32
                                minimum: 0
                              maxReplicas:
                                type: integer
                                format: int32
                                minimum: 1
                            nullable: true
                          webhook:
                            type: object
                            properties:
                              url:
                                type: string
                                description: A full URL. Give this or `service`.
                              service:
                                type: object
                                required:
                                  - name
                                properties:
                                  name:
                                    type: string
                                  namespace:
                                    type: string
                                  path:
                                    type: string
                                  port:
                                    type: integer
                                    format: int32
                              caBundle:
                                type: string
                                format: byte
                                description: Base64 PEM of the roots to trust.
                                nullable: true
                            nullable: true
                          counter:
                            type: object
                            required:
                              - key
                              - bufferSize
                              - maxCapacity
                            properties:
                              key:
                                type: string
                                description: The name of the counter or list.
                              bufferSize:
                                x-kubernetes-int-or-string: true
                                description: "Free room to keep: a number, or a share such as `20%`."
                              minCapacity:
                                type: integer
                                format: int64
                                minimum: 0
                              maxCapacity:
                                type: integer
                                format: int64
                                minimum: 1
                            nullable: true
                          list:
                            type: object
                            required:
                              - key
                              - bufferSize
                              - maxCapacity
                            properties:
                              key:
                                type: string
                                description: The name of the counter or list.
                              bufferSize:
                                x-kubernetes-int-or-string: true
                                description: "Free room to keep: a number, or a share such as `20%`."
                              minCapacity:
                                type: integer
                                format: int64
                                minimum: 0
                              maxCapacity:
                                type: integer
                                format: int64
                                minimum: 1
                            nullable: true
                          wasm:
                            type: object
                            required:
                              - from
                            properties:
                              from:
                                type: object
                                required:
                                  - url
                                properties:
                                  url:
                                    type: object
                                    properties:
                                      url:
                                        type: string
                                        description: A full URL. Give this or `service`.
                                      service:
                                        type: object
                                        required:
                                          - name
                                        properties:
                                          name:
                                            type: string
                                          namespace:
                                            type: string
                                          path:
                                            type: string
                                          port:
                                            type: integer
                                            format: int32
                                      caBundle:
                                        type: string
                                        format: byte
                                        description: Base64 PEM of the roots to trust.
                                        nullable: true
                              function:
                                type: string
                                default: scale
                                description: The export to call.
                              config:
                                type: object
                                additionalProperties:
                                  type: string
                                description: Values that the module can read.
                              hash:
                                type: string
                                pattern: ^([a-fA-F0-9]{64})?$
                                description: The module's SHA-256.
                            nullable: true
                    nullable: true
                  chain:
                    type: array
                    items:
                      type: object
                      required:
                        - type
                      properties:
                        id:
                          type: string
                          description: "Shown in status and events. Default: the entry's index."
                        type:
                          type: string
                          enum:
                            - Buffer
                            - Webhook
                            - Counter
                            - List
                            - Wasm
                            - Schedule
                        buffer:
                          type: object
                          required:
                            - bufferSize
                            - maxReplicas
                          properties:
                            bufferSize:
                              x-kubernetes-int-or-string: true
                              description: "Servers to keep beyond the Allocated ones: a number, or a share such as `20%`."
                            minReplicas:
                              type: integer
                              format: int32
                              minimum: 0
                            maxReplicas:
                              type: integer
                              format: int32
                              minimum: 1
                          nullable: true
                        webhook:
                          type: object
                          properties:
                            url:
                              type: string
                              description: A full URL. Give this or `service`.
                            service:
                              type: object
                              required:
                                - name
                              properties:
                                name:
                                  type: string
                                namespace:
                                  type: string
                                path:
                                  type: string
                                port:
                                  type: integer
                                  format: int32
                            caBundle:
                              type: string
                              format: byte
                              description: Base64 PEM of the roots to trust.
                              nullable: true
                          nullable: true
                        counter:
                          type: object
                          required:
                            - key
                            - bufferSize
                            - maxCapacity
                          properties:
                            key:
                              type: string
                              description: The name of the counter or list.
                            bufferSize:
                              x-kubernetes-int-or-string: true
                              description: "Free room to keep: a number, or a share such as `20%`."
                            minCapacity:
                              type: integer
                              format: int64
                              minimum: 0
                            maxCapacity:
                              type: integer
                              format: int64
                              minimum: 1
                          nullable: true
                        list:
                          type: object
                          required:
                            - key
                            - bufferSize
                            - maxCapacity
                          properties:
                            key:
                              type: string
                              description: The name of the counter or list.
                            bufferSize:
                              x-kubernetes-int-or-string: true
                              description: "Free room to keep: a number, or a share such as `20%`."
                            minCapacity:
                              type: integer
                              format: int64
                              minimum: 0
                            maxCapacity:
                              type: integer
                              format: int64
                              minimum: 1
                          nullable: true
                        wasm:
                          type: object
                          required:
                            - from
                          properties:
                            from:
                              type: object
                              required:
                                - url
                              properties:
                                url:
                                  type: object
                                  properties:
                                    url:
                                      type: string
                                      description: A full URL. Give this or `service`.
                                    service:
                                      type: object
                                      required:
                                        - name
                                      properties:
                                        name:
                                          type: string
                                        namespace:
                                          type: string
                                        path:
                                          type: string
                                        port:
                                          type: integer
                                          format: int32
                                    caBundle:
                                      type: string
                                      format: byte
                                      description: Base64 PEM of the roots to trust.
                                      nullable: true
                            function:
                              type: string
                              default: scale
                              description: The export to call.
                            config:
                              type: object
                              additionalProperties:
                                type: string
                              description: Values that the module can read.
                            hash:
                              type: string
                              pattern: ^([a-fA-F0-9]{64})?$
                              description: The module's SHA-256.
                          nullable: true
                        schedule:
                          type: object
                          required:
                            - policy
                          properties:
                            between:
                              type: object
                              properties:
                                start:
                                  type: string
                                  format: date-time
                                  nullable: true
                                end:
                                  type: string
                                  format: date-time
                                  nullable: true
                            activePeriod:
                              type: object
                              properties:
                                timezone:
                                  type: string
                                  description: An IANA name. Default UTC.
                                startCron:
                                  type: string
                                  description: When each window opens.
                                duration:
                                  type: string
                                  description: How long each window lasts, such as `2h45m`.
                            policy:
                              type: object
                              required:
                                - type
                              properties:
                                type:
                                  type: string
                                  enum:
                                    - Buffer
                                    - Webhook
                                    - Counter
                                    - List
                                    - Wasm
                                buffer:
                                  type: object
                                  required:
                                    - bufferSize
                                    - maxReplicas
                                  properties:
                                    bufferSize:
                                      x-kubernetes-int-or-string: true
                                      description: "Servers to keep beyond the Allocated ones: a number, or a share such as `20%`."
                                    minReplicas:
                                      type: integer
                                      format: int32
                                      minimum: 0
                                    maxReplicas:
                                      type: integer
                                      format: int32
                                      minimum: 1
                                  nullable: true
                                webhook:
                                  type: object
                                  properties:
                                    url:
                                      type: string
                                      description: A full URL. Give this or `service`.
                                    service:
                                      type: object
                                      required:
                                        - name
                                      properties:
                                        name:
                                          type: string
                                        namespace:
                                          type: string
                                        path:
                                          type: string
                                        port:
                                          type: integer
                                          format: int32
                                    caBundle:
                                      type: string
                                      format: byte
                                      description: Base64 PEM of the roots to trust.
                                      nullable: true
                                  nullable: true
                                counter:
                                  type: object
                                  required:
                                    - key
                                    - bufferSize
                                    - maxCapacity
                                  properties:
                                    key:
                                      type: string
                                      description: The name of the counter or list.
                                    bufferSize:
                                      x-kubernetes-int-or-string: true
                                      description: "Free room to keep: a number, or a share such as `20%`."
                                    minCapacity:
                                      type: integer
                                      format: int64
                                      minimum: 0
                                    maxCapacity:
                                      type: integer
                                      format: int64
                                      minimum: 1
                                  nullable: true
                                list:
                                  type: object
                                  required:
                                    - key
                                    - bufferSize
                                    - maxCapacity
                                  properties:
                                    key:
                                      type: string
                                      description: The name of the counter or list.
                                    bufferSize:
                                      x-kubernetes-int-or-string: true
                                      description: "Free room to keep: a number, or a share such as `20%`."
                                    minCapacity:
                                      type: integer
                                      format: int64
                                      minimum: 0
                                    maxCapacity:
                                      type: integer
                                      format: int64
                                      minimum: 1
                                  nullable: true
                                wasm:
                                  type: object
                                  required:
                                    - from
                                  properties:
                                    from:
                                      type: object
                                      required:
                                        - url
                                      properties:
                                        url:
                                          type: object
                                          properties:
                                            url:
                                              type: string
                                              description: A full URL. Give this or `service`.
                                            service:
                                              type: object
                                              required:
                                                - name
                                              properties:
                                                name:
                                                  type: string
                                                namespace:
                                                  type: string
                                                path:
                                                  type: string
                                                port:
                                                  type: integer
                                                  format: int32
                                            caBundle:
                                              type: string
                                              format: byte
                                              description: Base64 PEM of the roots to trust.
                                              nullable: true
                                    function:
                                      type: string
                                      default: scale
                                      description: The export to call.
                                    config:
                                      type: object
                                      additionalProperties:
                                        type: string
                                      description: Values that the module can read.
                                    hash:
                                      type: string
                                      pattern: ^([a-fA-F0-9]{64})?$
                                      description: The module's SHA-256.
                                  nullable: true
                          nullable: true
                    description: The first entry that gives a size wins.
                    nullable: true
              sync:
                type: object
                properties:
                  type:
                    type: string
                    enum:
                      - FixedInterval
                  fixedInterval:
                    type: object
                    properties:
                      seconds:
                        type: integer
                        format: int32
                        minimum: 0
                        description: Default 30.
          status:
            type: object
            required:
              - currentReplicas
              - desiredReplicas
              - ableToScale
              - scalingLimited
            properties:
              currentReplicas:
                type: integer
                format: int32
                default: 0
              desiredReplicas:
                type: integer
                format: int32
                default: 0
              ableToScale:
                type: boolean
                default: false
              scalingLimited:
                type: boolean
                default: false
              lastScaleTime:
                type: string
                format: date-time
                nullable: true
              lastAppliedPolicy:
                type: string
              reason:
                type: string
                description: Why the last evaluation gave this size, or gave none.
