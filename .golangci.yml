version: "2"
run:
  timeout: 30m
  build-tags: [browser, dist, flux, host, promtool]
linters:
  default: standard
  enable: [bodyclose, copyloopvar, depguard, errorlint, gocritic, lll, misspell, nilerr, nolintlint, revive, testifylint, unconvert, unparam, usetesting]
  settings:
    # Each folder of internal/ may import itself and what is listed here. cli wires them all, and tests are free.
    depguard:
      rules:
        source:
          files: ["**/internal/source/**", "!$test"]
          list-mode: lax
          deny: &internal [{pkg: github.com/yurtgate/yurtgate/internal/, desc: "docs/development.md draws the directions"}]
          allow:
            - github.com/yurtgate/yurtgate/internal/source
        policy:
          files: ["**/internal/policy/**", "!$test"]
          list-mode: lax
          deny: *internal
          allow:
            - github.com/yurtgate/yurtgate/internal/policy
            - github.com/yurtgate/yurtgate/internal/source
            - github.com/yurtgate/yurtgate/internal/version
        openyurt:
          files: ["**/internal/openyurt/**", "!$test"]
          list-mode: lax
          deny: *internal
          allow:
            - github.com/yurtgate/yurtgate/internal/openyurt
            - github.com/yurtgate/yurtgate/internal/source
        judge:
          files: ["**/internal/judge/**", "!$test"]
          list-mode: lax
          deny: *internal
          allow:
            - github.com/yurtgate/yurtgate/internal/judge
            - github.com/yurtgate/yurtgate/internal/policy
            - github.com/yurtgate/yurtgate/internal/openyurt
            - github.com/yurtgate/yurtgate/internal/source
        report:
          files: ["**/internal/report/**", "!$test"]
          list-mode: lax
          deny: *internal
          allow:
            - github.com/yurtgate/yurtgate/internal/report
            - github.com/yurtgate/yurtgate/internal/judge/outcome
            - github.com/yurtgate/yurtgate/internal/policy$
        controller:
          files: ["**/internal/controller/**", "!$test"]
          list-mode: lax
          deny: *internal
          allow:
            - github.com/yurtgate/yurtgate/internal/controller
            - github.com/yurtgate/yurtgate/internal/openyurt
            - github.com/yurtgate/yurtgate/internal/version
        nodeops:
          files: ["**/internal/nodeops/**", "!$test"]
          list-mode: lax
          deny: *internal
          allow:
            - github.com/yurtgate/yurtgate/internal/nodeops
            - github.com/yurtgate/yurtgate/internal/openyurt
            - github.com/yurtgate/yurtgate/internal/source/kube
        immutable:
          files: ["**/internal/immutable/**", "!$test"]
          list-mode: lax
          deny: *internal
          allow:
            - github.com/yurtgate/yurtgate/internal/immutable
            - github.com/yurtgate/yurtgate/internal/source
            - github.com/yurtgate/yurtgate/internal/report
        cluster:
          files: ["**/internal/cluster/**", "!$test"]
          list-mode: lax
          deny: *internal
          allow:
            - github.com/yurtgate/yurtgate/internal/cluster
            - github.com/yurtgate/yurtgate/internal/policy
            - github.com/yurtgate/yurtgate/internal/openyurt
            - github.com/yurtgate/yurtgate/internal/source
            - github.com/yurtgate/yurtgate/internal/controller/jobs
            - github.com/yurtgate/yurtgate/internal/version
        version:
          files: ["**/internal/version/**", "!$test"]
          list-mode: lax
          deny: *internal
          allow:
            - github.com/yurtgate/yurtgate/internal/version
    errcheck:
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
    lll:
      line-length: 140
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    presets: [std-error-handling]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
formatters:
  enable: [gofmt]
