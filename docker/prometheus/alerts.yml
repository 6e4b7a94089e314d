groups:
  - name: egocast
    rules:
      - alert: NoNodeReady
        expr: (sum(egocast_ready) or vector(0)) < 1
        for: 1m
        labels: { severity: critical }
        annotations: { summary: "Nobody can join. Check the nodes, NATS and Prometheus's token." }
      # DNS discovery drops a stopped container's target, so this compares the node count with its recent maximum.
      - alert: NodeDown
        expr: max_over_time(sum(up{job="egocast"})[1d:10s]) - (sum(up{job="egocast"}) or vector(0)) > 0
        for: 1m
        labels: { severity: critical }
        annotations: { summary: "The number of nodes that answer is {{ $value }} below its maximum of the last day." }
      - alert: ScrapeFailing
        expr: up{job="egocast"} < 1
        for: 1m
        labels: { severity: critical }
        annotations: { summary: "{{ $labels.instance }} cannot be scraped." }
      - alert: NodeCutOff
        expr: egocast_bus_connected < 1
        for: 30s
        labels: { severity: critical }
        annotations: { summary: "{{ $labels.instance }} cannot reach NATS, and its people see only each other." }
      - alert: NearlyFull
        expr: sum(egocast_participants{role="headset"}) / sum(egocast_headset_capacity) > 0.8
        for: 5m
        labels: { severity: warning }
        annotations: { summary: "Over 80% of the headset capacity is in use. Add nodes." }
      - alert: JoinsRefused
        expr: sum(increase(egocast_joins_total{outcome="full"}[5m])) > 10
        labels: { severity: warning }
        annotations: { summary: "Joins are being refused because a room or the service is full." }
      - alert: SlowServer
        expr: histogram_quantile(0.95, sum by (instance, le) (rate(egocast_event_loop_lag_seconds_bucket[5m]))) > 0.025
        for: 5m
        labels: { severity: warning }
        annotations: { summary: "{{ $labels.instance }} is short of CPU." }
      - alert: FramesDropped
        expr: sum by (instance) (rate(egocast_frames_dropped_total[5m])) / sum by (instance) (rate(egocast_frames_total[5m])) > 0.1
        for: 5m
        labels: { severity: warning }
        annotations: { summary: "{{ $labels.instance }} does not track over a tenth of its frames." }
      - alert: HighLatency
        expr: histogram_quantile(0.95, sum by (le) (rate(egocast_stage_seconds_bucket{stage="capture_to_viewer"}[5m]))) > 0.25
        for: 5m
        labels: { severity: warning }
        annotations: { summary: "Poses reach viewers late. /ops shows whether it is the network or a node." }
      - alert: PacketLoss
        expr: sum by (instance) (rate(egocast_video_packets_total{outcome="lost"}[5m])) / sum by (instance) (rate(egocast_video_packets_total[5m])) > 0.05
        for: 5m
        labels: { severity: warning }
        annotations: { summary: "Video loses over 5% of its packets on the way to {{ $labels.instance }}." }
      - alert: AvatarBuildsFailing
        expr: increase(egocast_avatar_builds_total{outcome="failed"}[15m]) > 0
        labels: { severity: warning }
        annotations: { summary: "{{ $labels.instance }} could not build or store an avatar. Check its log, memory and disk." }
