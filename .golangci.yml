version: "2"

run:
  build-tags: [bench]

linters:
  default: standard
  enable:
    - bodyclose
    - depguard
    - errorlint
    - exhaustive
    - gocritic
    - gosec
    - misspell
    - modernize
    - nilerr
    - noctx
    - nolintlint
    - revive
    - sloglint
    - unconvert
    - usetesting
  settings:
    depguard:
      rules:
        driver:
          files: ["$all", "!**/internal/store/cassandra/**"]
          deny:
            - { pkg: github.com/gocql/gocql, desc: only the Cassandra store talks to the driver }
            - { pkg: github.com/scylladb/gocqlx, desc: only the Cassandra store talks to the driver }
        vocabulary:
          files: ["**/internal/blog/**", "!$test"]
          deny:
            - { pkg: github.com/img2web/img2web, desc: blog imports no other package of the project }
        services:
          files:
            - "**/feed/**"
            - "**/internal/account/**"
            - "**/internal/post/**"
            - "**/internal/subscription/**"
            - "**/internal/export/**"
            - "!$test"
          deny:
            - { pkg: net/http, desc: a service knows no HTTP }
            - { pkg: github.com/img2web/img2web/internal/store, desc: a service declares the interfaces it needs }
        fronts:
          files: ["**/api/**", "**/internal/web/**", "**/internal/server/**", "**/internal/request/**", "!$test"]
          deny:
            - { pkg: github.com/img2web/img2web/internal/store, desc: a front calls services and never a store }
        stores:
          files: ["**/internal/store/**", "!$test"]
          deny:
            - { pkg: net/http, desc: a store knows no HTTP }
            - { pkg: github.com/img2web/img2web/internal/account, desc: a store knows no rules }
            - { pkg: github.com/img2web/img2web/internal/post, desc: a store knows no rules }
            - { pkg: github.com/img2web/img2web/internal/subscription, desc: a store knows no rules }
    exhaustive:
      default-signifies-exhaustive: true
    gosec:
      excludes:
        - G115 # Integer conversions: sizes are checked against their limits where they enter.
        - G304 # Opening a path in a variable: the operator's commands exist to do so.
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    presets: [std-error-handling]
    rules:
      # Tests, their helpers and the benchmark start programs and use seeded random numbers.
      - path: (_test\.go|^bench/|^internal/testenv/)
        linters: [gosec]

formatters:
  enable: [gofumpt]
