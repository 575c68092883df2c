# Counts the primes below 50 million on two workers. The program is in the manifest, so that the same file
# runs with `helio run` and with `kubectl apply`.
apiVersion: ray.io/v1
kind: RayJob
metadata:
  name: primes
spec:
  shutdownAfterJobFinishes: true
  entrypoint: |
    python - <<'EOF'
    import math
    import ray

    LIMIT, STEP = 50_000_000, 2_500_000

    @ray.remote(scheduling_strategy="SPREAD")
    def count_primes(start, stop):
        sieve = bytearray([1]) * (stop - start)
        for factor in range(2, math.isqrt(stop) + 1):
            first = max(factor * factor, -(-start // factor) * factor)
            sieve[first - start :: factor] = bytes(len(range(first, stop, factor)))
        return sum(sieve), ray.get_runtime_context().get_node_id()

    parts = ray.get([count_primes.remote(max(2, at), at + STEP) for at in range(0, LIMIT, STEP)])
    counts, nodes = zip(*parts)
    print(f"{sum(counts):,} primes below {LIMIT:,}, counted by {len(set(nodes))} workers")
    EOF
  rayClusterSpec:
    rayVersion: "2.61.0"
    headGroupSpec:
      rayStartParams:
        num-cpus: "0" # The head only coordinates.
      template:
        spec:
          containers:
            - name: ray-head
              image: rayproject/ray:2.61.0
              resources:
                limits: {cpu: "2", memory: 4Gi}
    workerGroupSpecs:
      - groupName: workers
        replicas: 2
        template:
          spec:
            containers:
              - name: ray-worker
                image: rayproject/ray:2.61.0
                resources:
                  limits: {cpu: "1", memory: 2Gi}
