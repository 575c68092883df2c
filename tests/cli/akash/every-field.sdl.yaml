version: "2.1"
endpoints:
  front: {kind: ip}
reclamation: {min_window: 24h}
services:
  web:
    image: example/web:1
    command: [serve]
    args: [--quiet]
    env: [MODE=fast]
    credentials: {host: registry.example, username: reader, password: secret-word, email: a@example.com}
    dependencies: [{service: db}]
    expose:
      - port: 8080
        as: 80
        accept: [web.example]
        to: [{global: true}]
        http_options:
          max_body_size: 2048
          read_timeout: 1000
          send_timeout: 1000
          next_tries: 2
          next_timeout: 10
          next_cases: [error, "502"]
      - {port: 53, proto: udp, to: [{global: true, ip: front}]}
    params:
      permissions: {read: [logs]}
      tee: cpu-gpu
      storage:
        shm: {mount: /dev/shm}
  db:
    image: example/db:1
    expose: [{port: 5432, to: [{service: web}]}]
    params:
      storage:
        data: {mount: /data, readOnly: false}
profiles:
  compute:
    web:
      resources:
        cpu: {units: 500m, attributes: {arch: amd64}}
        memory: {size: 1Gi}
        gpu:
          units: 1
          attributes: {vendor: {nvidia: [{model: a100, ram: 80Gi, interface: sxm}]}}
        storage:
          - {size: 1Gi}
          - {name: shm, size: 2Gi, attributes: {persistent: false, class: ram}}
    db:
      resources:
        cpu: {units: 2}
        memory: {size: 2G}
        storage:
          - {size: 512Mi}
          - {name: data, size: 10Gi, attributes: {persistent: true, class: beta2}}
  placement:
    west:
      attributes: {region: us-west}
      signedBy: {allOf: [akash1a], anyOf: [akash1b]}
      pricing:
        web: {denom: uact, amount: 1000}
        db: {denom: uact, amount: "0.5"}
deployment:
  web:
    west: {profile: web, count: 2}
  db:
    west: {profile: db, count: 1}
