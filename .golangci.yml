version: "2"

run:
  build-tags: [aws, cloudinit, install, promises]

linters:
  default: standard
  enable:
    - asasalint
    - bidichk
    - bodyclose
    - copyloopvar
    - durationcheck
    - errname
    - errorlint
    - gocheckcompilerdirectives
    - gocognit
    - gocritic
    - intrange
    - makezero
    - mirror
    - modernize
    - nilnesserr
    - nolintlint
    - predeclared
    - reassign
    - revive
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
    - wastedassign
  settings:
    gocognit:
      min-complexity: 30
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    presets: [std-error-handling]
    rules:
      # The toolchain's documentation rules are for what users can import.
      - path: (^|/)(internal|tests|examples)/
        linters: [revive]
        text: "^exported: exported .* should have comment"

formatters:
  enable: [gofumpt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/plumbline-iac/plumbline]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
