# Made by `npm run generate`. Do not edit.
group: multicluster.agones.dev
names:
  kind: GameServerAllocationPolicy
  plural: gameserverallocationpolicies
  singular: gameserverallocationpolicy
  shortNames:
    - gsap
scope: Namespaced
versions:
  - name: v1
    served: true
    storage: true
    additionalPrinterColumns:
      - name: Cluster
        type: string
        jsonPath: .spec.connectionInfo.clusterName
      - name: Priority
        type: integer
        jsonPath: .spec.priority
      - name: Weight
        type: integer
        jsonPath: .spec.weight
      - name: Age
        type: date
        jsonPath: .metadata.creationTimestamp
    schema:
      openAPIV3Schema:
        type: object
        description: One cluster that multi-cluster allocations may go to.
        required:
          - spec
        properties:
          spec:
            type: object
            required:
              - priority
              - weight
            properties:
              priority:
                type: integer
                format: int32
                minimum: 0
                description: Lower goes first.
              weight:
                type: integer
                format: int64
                minimum: 0
                description: The share of requests among clusters of one priority. 0 means never.
              connectionInfo:
                type: object
                required:
                  - namespace
                properties:
                  clusterName:
                    type: string
                    description: Policies with the same name are one cluster.
                  namespace:
                    type: string
                    description: The namespace to allocate from in that cluster.
                  allocationEndpoints:
                    type: array
                    items:
                      type: string
                    minItems: 1
                    description: "`host` or `host:port`. Absent means this cluster."
                    nullable: true
                  secretName:
                    type: string
                    description: A Secret with `tls.crt`, `tls.key` and optionally `ca.crt`.
                  serverCa:
                    type: string
                    format: byte
                    description: Base64 PEM of the roots to trust.
                    nullable: true
