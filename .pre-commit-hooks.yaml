- id: linkvet
  name: linkvet
  description: Check the links in the documents being committed.
  entry: linkvet check --force-exclude --tracked
  language: golang
  files: (?i)\.(md|markdown|mdx|html?|rst|adoc|ipynb)$
  require_serial: true

- id: linkvet-offline
  name: linkvet (local links)
  description: Check every link between files, since a deleted file breaks lines that nobody touched.
  entry: linkvet check --offline --tracked
  language: golang
  pass_filenames: false
  always_run: true
