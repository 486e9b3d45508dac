# Each value is described in docs/reference/chart-values.md.
# Made by `npm run generate`. Do not edit.
regatta:
  image:
    repository: ""
    tag: ""
    pullPolicy: IfNotPresent
    pullSecret: ""
  allocator:
    hosts: []
    apiPort: 8444
    peerPort: 8445
  restrictSdkAccount: true
  flowSchema: true
  drainSeconds: 5
gameservers:
  namespaces:
    - default
  minPort: 7000
  maxPort: 8000
  additionalPortRanges: {}
  podPreserveUnknownFields: false
  selectableFields:
    - .status.state
    - .status.nodeName
  lists:
    maxItems: 1000
agones:
  featureGates: ""
  cloudProduct: auto
  crds:
    install: true
  rbacEnabled: true
  registerServiceAccounts: true
  registerWebhooks: true
  registerApiService: true
  createPriorityClass: true
  priorityClassName: agones-system
  requireDedicatedNodes: false
  metrics:
    prometheusEnabled: true
    prometheusServiceDiscovery: true
    serviceMonitor:
      enabled: false
      interval: 30s
      additionalLabels: {}
  serviceaccount:
    controller:
      name: agones-controller
      annotations: {}
    allocator:
      name: agones-allocator
      annotations: {}
      labels: {}
    sdk:
      name: agones-sdk
      annotations: {}
  image:
    controller:
      pullSecret: ""
    sdk:
      cpuRequest: 30m
      cpuLimit: 0
      memoryRequest: 0
      memoryLimit: 0
      alwaysPull: false
  extensions:
    hostNetwork: false
    webhooks:
      port: 8081
    disableSecret: false
    customCertSecretPath: []
    allocationApiService:
      annotations: {}
      disableCaBundle: false
    validatingWebhook:
      annotations: {}
      disableCaBundle: false
    mutatingWebhook:
      annotations: {}
      disableCaBundle: false
  controller:
    replicas: 2
    resources: {}
    nodeSelector: {}
    tolerations:
      - key: agones.dev/agones-system
        operator: Equal
        value: "true"
        effect: NoExecute
    affinity: {}
    topologySpreadConstraints: []
    labels: {}
    annotations: {}
    env: []
    updateStrategy: {}
    pdb:
      enabled: true
      minAvailable: 1
      maxUnavailable: ""
    healthCheck:
      initialDelaySeconds: 0
      periodSeconds: 10
      timeoutSeconds: 5
      failureThreshold: 6
    logLevel: info
    http:
      port: 8080
    safeToEvict: false
    maxGameServerCreationsPerBatch: 64
    maxGameServerDeletionsPerBatch: 64
    maxPodPendingCount: 5000
    generateTLS: true
    tlsCert: ""
    tlsKey: ""
    disableSecret: false
    customCertSecretPath: []
    allocationApiService:
      annotations: {}
      disableCaBundle: false
    validatingWebhook:
      annotations: {}
      disableCaBundle: false
    mutatingWebhook:
      annotations: {}
      disableCaBundle: false
  allocator:
    install: true
    replicas: 2
    resources: {}
    nodeSelector: {}
    tolerations:
      - key: agones.dev/agones-system
        operator: Equal
        value: "true"
        effect: NoExecute
    affinity: {}
    topologySpreadConstraints: []
    labels: {}
    annotations: {}
    env: []
    updateStrategy: {}
    pdb:
      enabled: true
      minAvailable: 1
      maxUnavailable: ""
    healthCheck:
      initialDelaySeconds: 0
      periodSeconds: 10
      timeoutSeconds: 5
      failureThreshold: 6
    logLevel: info
    readiness:
      initialDelaySeconds: 0
      periodSeconds: 3
      failureThreshold: 3
    service:
      name: agones-allocator
      clusterIP: ""
      serviceType: LoadBalancer
      externalTrafficPolicy: Cluster
      loadBalancerIP: ""
      loadBalancerSourceRanges: []
      ipFamilyPolicy: ""
      ipFamilies: []
      annotations: {}
      http:
        enabled: true
        port: 443
        portName: https
        targetPort: 8443
        nodePort: 0
        appProtocol: ""
        unallocatedStatusCode: 429
      grpc:
        enabled: true
        port: 443
        portName: grpc
        targetPort: 8443
        nodePort: 0
        appProtocol: ""
    serviceMetrics:
      name: agones-allocator-metrics-service
      annotations: {}
      http:
        port: 8080
        portName: http
    generateTLS: true
    tlsCert: ""
    tlsKey: ""
    generateClientTLS: true
    clientCAs: {}
    disableSecretCreation: false
    disableMTLS: false
    disableTLS: false
    remoteAllocationTimeout: 10s
    totalRemoteAllocationTimeout: 30s
  ping:
    install: true
    replicas: 2
    resources: {}
    nodeSelector: {}
    tolerations:
      - key: agones.dev/agones-system
        operator: Equal
        value: "true"
        effect: NoExecute
    affinity: {}
    topologySpreadConstraints: []
    labels: {}
    annotations: {}
    env: []
    updateStrategy: {}
    pdb:
      enabled: false
      minAvailable: 1
      maxUnavailable: ""
    healthCheck:
      initialDelaySeconds: 0
      periodSeconds: 10
      timeoutSeconds: 5
      failureThreshold: 6
    http:
      response: ok
      expose: true
      port: 80
      nodePort: 0
      serviceType: LoadBalancer
      externalTrafficPolicy: Cluster
      loadBalancerIP: ""
      loadBalancerSourceRanges: []
      ipFamilyPolicy: ""
      ipFamilies: []
      annotations: {}
    udp:
      rateLimit: 20
      expose: true
      port: 50000
      nodePort: 0
      serviceType: LoadBalancer
      externalTrafficPolicy: Cluster
      loadBalancerIP: ""
      loadBalancerSourceRanges: []
      ipFamilyPolicy: ""
      ipFamilies: []
      annotations: {}
nameOverride: ""
fullnameOverride: ""
