# Prometheus rules for the operator and the recorder. operations.md says what to do about each.
groups:
  - name: heliostat
    rules:
      - alert: HeliostatHasNoLeader
        expr: absent(leader_election_master_status{name="ray-operator-leader"} == 1)
        for: 5m
        labels: {severity: critical}
        annotations: {summary: Nothing looks after Ray's objects}

      - alert: HeliostatKeepsFailing
        expr: increase(controller_runtime_reconcile_errors_total{controller=~"ray.*"}[5m]) > 0
        for: 30m
        labels: {severity: warning}
        annotations: {summary: "Passes over a {{ $labels.controller }} keep failing"}

      - alert: HeliostatIsBehind
        expr: >-
          histogram_quantile(0.9, rate(workqueue_queue_duration_seconds_bucket{controller=~"ray.*"}[5m])) > 30
        for: 15m
        labels: {severity: warning}
        annotations: {summary: "A {{ $labels.controller }} waits over 30 s for its turn"}

      - alert: HeliostatRecorderIsDown
        expr: absent(helio_history_watching == 1)
        for: 10m
        labels: {severity: warning}
        annotations: {summary: Runs are not being recorded}

      - alert: HeliostatHistoryStoreIsFailing
        expr: helio_history_store_up == 0
        for: 5m
        labels: {severity: warning}
        annotations: {summary: The history's store is full or cannot be reached}

      - alert: RayClusterIsStuck
        expr: max without (reason) (helio_cluster_ready{reason!="Suspended"}) == 0
        for: 20m
        labels: {severity: warning}
        annotations: {summary: "RayCluster {{ $labels.namespace }}/{{ $labels.name }} is not ready"}

      - alert: RayGpusAreIdle
        expr: helio_cluster_held{resource="gpu"} > 0 and helio_cluster_used{resource="gpu"} == 0
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: "RayCluster {{ $labels.namespace }}/{{ $labels.name }} of {{ $labels.owner }} holds {{ $value }} GPUs and uses none"

      # A suspended service counts too.
      - alert: RayServiceIsDown
        expr: kuberay_service_condition_ready{condition="false"}
        for: 20m
        labels: {severity: critical}
        annotations: {summary: "RayService {{ $labels.namespace }}/{{ $labels.name }} takes no requests"}
