# goreleaser release --snapshot --clean   builds every archive and bundle in dist/, and publishes nothing.
version: 2
project_name: reckon

builds:
  - main: ./cmd/reckon
    env: [CGO_ENABLED=0]
    goos: [darwin, linux, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.version={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"
    hooks:
      post: >-
        go run ./cmd/bundle -os {{ .Os }} -arch {{ .Arch }} -version {{ .Version }} -binary "{{ .Path }}"
        -credits dist/credits_{{ .Os }}_{{ .Arch }}.txt

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files:
      - README.md
      - LICENSE
      - docs
      - src: dist/credits_{{ .Os }}_{{ .Arch }}.txt
        dst: CREDITS.txt

checksum:
  extra_files:
    - glob: dist/*.mcpb

release:
  draft: true
  extra_files:
    - glob: dist/*.mcpb
