version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - depguard
    - errorlint
    - gocritic
    - lll
    - misspell
    - modernize
    - nilerr
    - nolintlint
    - unconvert
    - unparam
    - usestdlibvars
    - wastedassign
  settings:
    staticcheck:
      # ST1005 forbids errors that are sentences. Ours are, since models and analysts read them.
      checks: [all, -ST1005, -QF1008]
    lll: {line-length: 120, tab-width: 4}
    nolintlint:
      require-explanation: true
      require-specific: true
    # The import rules of docs/design.md.
    depguard:
      rules:
        guard:
          files: ["**/guard/**", "!$test"]
          deny: [{pkg: reckon/, desc: the guard is audited alone}]
        seed:
          files: ["**/seed/**", "!$test"]
          deny: [{pkg: reckon/, desc: the demo is only files}]
        store:
          files: ["**/store/**", "!$test"]
          deny:
            - {pkg: reckon/kpi, desc: kpi builds on store}
            - {pkg: reckon/tools, desc: tools builds on store}
            - {pkg: reckon/seed, desc: the command chooses the data}
        kpi:
          files: ["**/kpi/**", "!$test"]
          deny: [{pkg: reckon/tools, desc: tools builds on kpi}]
        tools:
          files: ["**/tools/**", "!$test"]
          deny: [{pkg: reckon/guard, desc: SQL reaches the guard only through a snapshot}]
        parser:
          files: ["!**/store/internal/parse/**"]
          deny: [{pkg: github.com/sqlc-dev/meyer, desc: only parse knows the parser's own tree}]
        mysql:
          files: ["!**/guard/**"]
          deny: [{pkg: github.com/xwb1989/sqlparser, desc: the MySQL parser serves only the guard}]
        columns:
          files: ["**/store/internal/columns/**"]
          deny: [{pkg: reckon/store/internal/advice, desc: the arrays know nothing of notices}]
        trino:
          files: ["**/store/internal/trino/**"]
          deny: [{pkg: reckon/store/internal/columns, desc: a cluster's rows are never in arrays}]
        engines:
          files: ["!**/store/internal/sqlite/**", "!**/store/internal/trino/**", "!$test"]
          deny:
            - {pkg: modernc.org/, desc: only the engine talks to SQLite}
            - {pkg: github.com/trinodb/, desc: only the engine talks to Trino}
            - {pkg: unsafe, desc: unsafe stays in the SQLite engine}
  exclusions:
    presets: [std-error-handling]
    rules:
      # Struct tags, patterns and the rows of a test's table read best on one line.
      - {linters: [lll], source: '`json:|regexp\.MustCompile'}
      - {linters: [lll], path: _test\.go$}

formatters:
  enable: [gofmt]
