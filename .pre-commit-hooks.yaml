- id: linkvet
  name: linkvet
  description: Check the links in the documents being committed.
  entry: linkvet check
  language: golang
  files: (?i)\.(md|markdown|mdx|html?|rst|adoc|ipynb)$
  require_serial: true

- id: linkvet-offline
  name: linkvet (local links)
  description: Check every link between files, since a deleted file breaks lines that nobody touched.
  entry: linkvet check --offline
  language: golang
  pass_filenames: false
  always_run: true
