# Prometheus alert rules for Regatta. For the Prometheus Operator, this is the `spec` of a PrometheusRule.
groups:
  - name: regatta
    rules:
      - alert: RegattaNoLeader
        expr: absent(agones_nodes_count)
        for: 2m
        labels: { severity: critical }
        annotations: { summary: "No controller is leading, so fleets do not refill. Matches go on." }
      - alert: RegattaAllocationsRefused
        expr: |
          sum(rate(agones_gameserver_allocations_duration_seconds_count{status!="Allocated"}[5m]))
            > 0.05 * sum(rate(agones_gameserver_allocations_duration_seconds_count[5m]))
        for: 5m
        labels: { severity: critical }
        annotations: { summary: "More than 5% of allocations get no server." }
      - alert: RegattaFleetHasNoReadyServer
        expr: |
          agones_fleets_replicas_count{type="ready"} == 0
            and ignoring(type) agones_fleets_replicas_count{type="desired"} > 0
        for: 5m
        labels: { severity: warning }
        annotations: { summary: "See: regatta why fleet/{{ $labels.name }} -n {{ $labels.namespace }}" }
      - alert: RegattaMatchesFail
        expr: |
          sum by (namespace, fleet_name, cause) (increase(
            regatta_gameservers_ended_total{in_match="true",cause=~"MissedPings|OutOfMemory|Evicted|PodLost"}[15m])) > 3
        labels: { severity: warning }
        annotations: { summary: "Matches of {{ $labels.fleet_name }} end by {{ $labels.cause }}." }
      - alert: RegattaAutoscalerFails
        expr: agones_fleet_autoscalers_able_to_scale == 0
        for: 10m
        labels: { severity: warning }
        annotations: { summary: "Autoscaler {{ $labels.name }} gives no size." }
