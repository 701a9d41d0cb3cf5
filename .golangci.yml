version: "2"

run:
  build-tags: [aws, install, languages, newest, parsers, promises]

linters:
  default: standard
  enable:
    - asasalint
    - bidichk
    - bodyclose
    - copyloopvar
    - depguard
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
    # The layers of CONTRIBUTING.md. Each rule lists all of the module that its folders may import.
    depguard:
      rules:
        base:
          files: ["${base-path}/internal/base/**", "!$test"]
          <<: &layer
            list-mode: lax
            deny: [{pkg: github.com/plumbline-iac/plumbline, desc: it is not in a lower layer}]
          allow: [&base github.com/plumbline-iac/plumbline/internal/base]
        aws:
          files: ["${base-path}/internal/aws/**", "!$test"]
          <<: *layer
          allow: [&aws github.com/plumbline-iac/plumbline/internal/aws]
        check:
          files: ["${base-path}/check/**", "${base-path}/internal/harness/**", "!$test"]
          <<: *layer
          allow: [*base, *aws, &check github.com/plumbline-iac/plumbline/check, &harness github.com/plumbline-iac/plumbline/internal/harness]
        tags:
          files: ["${base-path}/internal/tags/*.go", "${base-path}/internal/tags/orgpolicy/**", "${base-path}/autotag/**", "!$test"]
          <<: *layer
          allow: [*base, *aws, &tags github.com/plumbline-iac/plumbline/internal/tags$]
        boot:
          files: ["${base-path}/internal/boot/**", "!$test"]
          <<: *layer
          allow: [*base, *aws, *check, *harness, &boot github.com/plumbline-iac/plumbline/internal/boot]
        settings:
          files: ["${base-path}/internal/tags/settings/**", "${base-path}/internal/tags/tagged/**", "!$test"]
          <<: *layer
          allow: [*base, *aws, *check, *harness, &all-tags github.com/plumbline-iac/plumbline/internal/tags, &autotag github.com/plumbline-iac/plumbline/autotag]
        groups:
          files: ["${base-path}/internal/groups/**", "!$test"]
          <<: *layer
          allow: [*base, *aws, *check, *harness, *tags, &tagged github.com/plumbline-iac/plumbline/internal/tags/tagged, *boot]
        bootrules:
          files: ["${base-path}/internal/rules/bootrules/**", "!$test"]
          <<: *layer
          allow: [*base, *aws, *check, *harness, *tags, *boot, &groups github.com/plumbline-iac/plumbline/internal/groups]
        tagrules:
          files: ["${base-path}/internal/rules/tagrules/**", "!$test"]
          <<: *layer
          allow: [*base, *aws, *check, *harness, *all-tags, *autotag, *boot, *groups]
        build:
          files: ["${base-path}/internal/build/**", "!$test"]
          <<: *layer
          allow: [*base, *aws, *check, *harness, *boot, &bootrules github.com/plumbline-iac/plumbline/internal/rules/bootrules, &build github.com/plumbline-iac/plumbline/internal/build]
        saved:
          files: ["${base-path}/internal/saved/**", "!$test"]
          <<: *layer
          allow: [*base, *aws, *check, *harness, *all-tags, *autotag, *boot, *groups, &rules github.com/plumbline-iac/plumbline/internal/rules, &saved github.com/plumbline-iac/plumbline/internal/saved]
        gosdk:
          files: ["${base-path}/internal/gosdk/**", "!$test"]
          <<: *layer
          allow: [*base, *aws, &gosdk github.com/plumbline-iac/plumbline/internal/gosdk]
        engine:
          files: ["${base-path}/internal/engine/**", "!$test"]
          <<: *layer
          allow: [*base, *aws, *check, *harness, *all-tags, *autotag, *boot, *groups, *rules, *build, &engine github.com/plumbline-iac/plumbline/internal/engine]
        cli:
          files: ["${base-path}/internal/cli/**", "!$test"]
          <<: *layer
          allow: [*base, *aws, *check, *harness, *all-tags, *autotag, *boot, *groups, *rules, *build, *saved, &cli github.com/plumbline-iac/plumbline/internal/cli]
        transforms:
          files: ["${base-path}/transforms/**", "${base-path}/outputs/**", "!$test"]
          <<: *layer
          allow: [*base, *aws, *tags, *autotag, *gosdk]
        userdata:
          files: ["${base-path}/userdata/**", "!$test"]
          <<: *layer
          allow: [*base, *aws, *build, *gosdk, &userdata github.com/plumbline-iac/plumbline/userdata]
        outputs-stay-at-the-edge:
          files: ["${base-path}/**", "!$test", "!${base-path}/{internal/gosdk,internal/dev,outputs,transforms,userdata,tests,examples}/**"]
          deny: [{pkg: github.com/pulumi/pulumi/sdk/v3/go/pulumi$, desc: the core works on plain values}]
        product:
          files: ["${base-path}/**", "!$test", "!${base-path}/{internal/dev,tests,examples}/**"]
          deny:
            - {pkg: github.com/plumbline-iac/plumbline/internal/dev, desc: it is never linked into the product}
            - {pkg: github.com/pulumi/pulumi/pkg, desc: users would have to match its version to the SDK's}
            - {pkg: github.com/pulumi/pulumi-aws, desc: users pick their own AWS SDK}
        all:
          deny: [{pkg: unsafe, desc: use only what the SDK exports}]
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
