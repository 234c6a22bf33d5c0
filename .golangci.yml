version: "2"

run:
  build-tags: [live]

linters:
  enable:
    - bodyclose
    - contextcheck
    - copyloopvar
    - durationcheck
    - errchkjson
    - errname
    - errorlint
    - exhaustive
    - gocritic
    - gosec
    - intrange
    - misspell
    - modernize
    - nilerr
    - nilnil
    - noctx
    - nolintlint
    - revive
    - thelper
    - unconvert
    - unparam
    - usetesting
  settings:
    errcheck:
      exclude-functions:
        # A bufio.Writer keeps its first error for Flush.
        - (*bufio.Writer).WriteByte
        - (*bufio.Writer).WriteString
    exhaustive:
      default-signifies-exhaustive: true
    gosec:
      excludes:
        - G104 # errcheck covers it.
        - G304 # Opening the files that the user names is the job.
        - G703 # Likewise.
    misspell:
      ignore-rules:
        - noteable # GitLab's API spells it so.
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    presets: [std-error-handling]
    rules:
      - linters: [revive]
        text: should be \w*ASCIIDoc # The format is spelt AsciiDoc.
      - linters: [gosec]
        path: _test\.go$
        text: G101|G705|G710 # The passwords are made up, and no browser sees the fakes.

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
