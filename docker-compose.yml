# nginx on port 8080, two instances, Redis, and three Cassandra nodes that each
# hold everything. It needs about 10 GB of memory. See docs/operations.md.
name: img2web

x-cassandra: &cassandra
  image: cassandra:5.0.6
  restart: unless-stopped
  mem_limit: 2g
  stop_grace_period: 2m
  environment:
    CASSANDRA_CLUSTER_NAME: img2web
    CASSANDRA_SEEDS: cassandra-1,cassandra-2
    MAX_HEAP_SIZE: 1G
    HEAP_NEWSIZE: 256M
  healthcheck:
    test: [CMD, bash, -c, "exec 3<>/dev/tcp/127.0.0.1/9042"]
    interval: 5s
    start_period: 5m

x-img2web: &img2web
  build: .
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  environment:
    IMG2WEB_CASSANDRA: cassandra-1,cassandra-2,cassandra-3
    IMG2WEB_REDIS: redis://redis:6379
    IMG2WEB_TRUSTED_PROXY: 172.28.80.2
    IMG2WEB_METRICS_LISTEN: ":9090"
    IMG2WEB_IMAGE_MEMORY: 1200MiB
    GOMEMLIMIT: 1GiB

x-instance: &instance
  <<: *img2web
  restart: unless-stopped
  mem_limit: 1600m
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
    mem_limit: 128m
    user: nginx
    cap_drop: [ALL]
    ports: ["8080:8080"]
    volumes: ["./deploy/nginx.conf:/etc/nginx/nginx.conf:ro"]
    networks:
      default: { ipv4_address: 172.28.80.2 }
    # nginx looks the instances up only when it starts.
    depends_on:
      img2web-1: { condition: service_healthy, restart: true }
      img2web-2: { condition: service_healthy, restart: true }
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8080/healthz"]
      interval: 10s

  img2web-1: *instance
  img2web-2: *instance

  migrate:
    <<: *img2web
    command: [migrate, --replication-factor, "3"]
    restart: on-failure:5
    mem_limit: 128m
    depends_on:
      cassandra-3: { condition: service_healthy }

  redis:
    image: redis:7.4.2-alpine
    restart: unless-stopped
    mem_limit: 320m
    # Nothing in it is precious, and every key has a TTL.
    command: [redis-server, --save, "", --maxmemory, 256mb, --maxmemory-policy, volatile-ttl]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

  # Nodes must join one at a time.
  cassandra-1:
    <<: *cassandra
    volumes: ["cassandra-1:/var/lib/cassandra"]
  cassandra-2:
    <<: *cassandra
    volumes: ["cassandra-2:/var/lib/cassandra"]
    depends_on:
      cassandra-1: { condition: service_healthy }
  cassandra-3:
    <<: *cassandra
    volumes: ["cassandra-3:/var/lib/cassandra"]
    depends_on:
      cassandra-2: { condition: service_healthy }

networks:
  default:
    # nginx has a fixed address, outside the range given out, so that only it is a trusted proxy.
    ipam:
      config: [{ subnet: 172.28.80.0/24, ip_range: 172.28.80.128/25, gateway: 172.28.80.1 }]

volumes:
  cassandra-1:
  cassandra-2:
  cassandra-3:
