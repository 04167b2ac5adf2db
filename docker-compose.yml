# nginx on port 8080, two instances, Redis, and three Cassandra nodes that each
# hold everything. It needs about 16 GB of memory. See docs/operations.md.
name: img2web

# Docker keeps a container's whole log unless it is told otherwise.
x-logging: &logging
  driver: json-file
  options: { max-size: 20m, max-file: "5" }

x-cassandra: &cassandra
  logging: *logging
  image: cassandra:5.0.9
  restart: unless-stopped
  # The heap, the direct memory, and 768 MiB for the JVM itself.
  mem_limit: 3584m
  stop_grace_period: 2m
  environment:
    CASSANDRA_CLUSTER_NAME: img2web
    CASSANDRA_SEEDS: cassandra-1,cassandra-2
    # With 1G, a few dozen reads of the largest posts at once run out of memory.
    MAX_HEAP_SIZE: 2G
    # Unless set, this is a quarter of the host's memory, whatever the container's limit.
    MAX_DIRECT_MEMORY_SIZE: 768M
    # One power cut stops all three nodes, so a write must be on disk before it is acknowledged.
    JVM_EXTRA_OPTS: >-
      -Dcassandra.config.allow_system_properties=true
      -Dcassandra.settings.commitlog_sync=batch
      -Dcassandra.settings.commitlog_sync_period=0ms
  healthcheck:
    test: [CMD, bash, -c, "exec 3<>/dev/tcp/127.0.0.1/9042"]
    interval: 5s
    start_period: 5m

x-img2web: &img2web
  build: .
  logging: *logging
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  environment:
    IMG2WEB_CASSANDRA: cassandra-1,cassandra-2,cassandra-3
    IMG2WEB_REDIS: redis://redis:6379
    # Set these two if another proxy stands in front of nginx.
    IMG2WEB_TRUSTED_PROXY: 172.28.80.2,${OUTER_PROXY:-}
    IMG2WEB_PUBLIC_URL: ${PUBLIC_URL:-}
    IMG2WEB_METRICS_LISTEN: ":9090"
    IMG2WEB_IMAGE_MEMORY: 1200MiB
    GOMEMLIMIT: 1GiB

x-instance: &instance
  <<: *img2web
  restart: unless-stopped
  # GOMEMLIMIT, three quarters of the image memory for a decoding child process, and some to spare.
  mem_limit: 2200m
  stop_grace_period: 30s
  depends_on:
    migrate: { condition: service_completed_successfully }
    redis: { condition: service_healthy }
  healthcheck:
    test: [CMD, /img2web, healthcheck]
    interval: 10s
    timeout: 10s
    start_period: 30s

services:
  nginx:
    image: nginx:1.28.0-alpine
    restart: unless-stopped
    logging: *logging
    mem_limit: 256m
    user: nginx
    cap_drop: [ALL]
    # IPv4 only: Docker would pass every IPv6 client on under its own one address.
    ports: ["0.0.0.0:8080:8080"]
    volumes: ["./deploy/nginx.conf:/etc/nginx/nginx.conf:ro"]
    networks:
      default: { ipv4_address: 172.28.80.2 }
    # nginx looks the instances up once, and after a reboot it may start before them.
    extra_hosts: ["img2web-1:172.28.80.11", "img2web-2:172.28.80.12"]
    depends_on:
      img2web-1: { condition: service_healthy }
      img2web-2: { condition: service_healthy }
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8080/healthz"]
      interval: 10s

  img2web-1:
    <<: *instance
    networks:
      default: { ipv4_address: 172.28.80.11 }
  img2web-2:
    <<: *instance
    networks:
      default: { ipv4_address: 172.28.80.12 }

  migrate:
    <<: *img2web
    command: [migrate, --replication-factor, "3"]
    restart: on-failure:5
    mem_limit: 128m
    depends_on:
      cassandra-3: { condition: service_healthy }

  redis:
    image: redis:7.4.11-alpine
    restart: unless-stopped
    logging: *logging
    mem_limit: 320m
    # Nothing in it is precious, and every key has a TTL.
    command: [redis-server, --save, "", --maxmemory, 256mb, --maxmemory-policy, volatile-ttl]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

  # Nodes must join one at a time. They know each other by address, so each keeps its own.
  cassandra-1:
    <<: *cassandra
    volumes: ["cassandra-1:/var/lib/cassandra"]
    networks:
      default: { ipv4_address: 172.28.80.21 }
  cassandra-2:
    <<: *cassandra
    volumes: ["cassandra-2:/var/lib/cassandra"]
    networks:
      default: { ipv4_address: 172.28.80.22 }
    depends_on:
      cassandra-1: { condition: service_healthy }
  cassandra-3:
    <<: *cassandra
    volumes: ["cassandra-3:/var/lib/cassandra"]
    networks:
      default: { ipv4_address: 172.28.80.23 }
    depends_on:
      cassandra-2: { condition: service_healthy }

networks:
  default:
    # The fixed addresses lie outside the range that Docker gives out, so no other container can get one.
    ipam:
      config: [{ subnet: 172.28.80.0/24, ip_range: 172.28.80.128/25, gateway: 172.28.80.1 }]

volumes:
  cassandra-1:
  cassandra-2:
  cassandra-3:
