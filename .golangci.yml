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
          files: ["$all", "!**/internal/store/cassandra/**", "!**/internal/testenv/**"]
          deny:
            - { pkg: github.com/gocql/gocql, desc: only the Cassandra store talks to the driver }
            - { pkg: github.com/scylladb/gocqlx, desc: only the Cassandra store talks to the driver }
        blog:
          files: ["**/internal/blog/**", "!$test"]
          deny:
            - { pkg: github.com/img2web/img2web, desc: the vocabulary imports no other package of the project }
        adapters:
          files: ["**/internal/platform/**", "**/internal/store/**", "**/internal/photo/**", "**/internal/clip/**", "**/internal/media/**", "!**/storetest/**", "!$test"]
          deny:
            - { pkg: github.com/img2web/img2web/feed, desc: an adapter knows no rules }
            - { pkg: github.com/img2web/img2web/internal/service, desc: an adapter knows no rules }
            - { pkg: github.com/img2web/img2web/internal/transfer, desc: an adapter knows no rules }
        store:
          files: ["**/internal/store/**", "**/internal/service/**", "**/feed/**", "!$test"]
          deny:
            - { pkg: net/http, desc: only fronts and clients of outside services know HTTP }
        service:
          files: ["**/internal/service/**", "**/feed/**", "!$test"]
          deny:
            - { pkg: github.com/img2web/img2web/internal/store, desc: a service declares the interfaces it needs }
            - { pkg: github.com/img2web/img2web/internal/transfer, desc: transfer uses the services and not the reverse }
        below-fronts:
          files: ["**/internal/**", "**/feed/**", "!**/internal/front/**", "!**/internal/app/**", "!**/internal/demo/**", "!$test"]
          deny:
            - { pkg: github.com/img2web/img2web/api, desc: only app connects the fronts }
            - { pkg: github.com/img2web/img2web/internal/front, desc: only app connects the fronts }
            - { pkg: github.com/img2web/img2web/internal/app, desc: app connects everything and nothing below knows it }
        front:
          files: ["**/api/**", "**/internal/front/**", "!$test"]
          deny:
            - { pkg: github.com/img2web/img2web/internal/store, desc: a front calls services and never a store }
            - { pkg: github.com/img2web/img2web/internal/app, desc: app connects everything and nothing below knows it }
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

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

formatters:
  enable: [gofumpt]
