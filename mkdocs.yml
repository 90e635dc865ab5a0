site_name: sabot
site_dir: build/site
strict: true
validation: {omitted_files: warn, anchors: warn, unrecognized_links: warn}
theme: {name: readthedocs, highlightjs: false}

nav:
  - Start: [index.md, install.md, migrating.md]
  - Ecosystems: [python.md, javascript.md, jvm.md, maven-plugin.md, compiled.md, languages.md]
  - Using it:
      - commands.md
      - configuration.md
      - selection.md
      - reports.md
      - ci.md
      - reuse.md
      - editors.md
      - serve.md
      - models.md
      - morph.md
  - Reference:
      - verdicts.md
      - operators.md
      - plugins.md
      - rules.md
      - manifest.md
      - workspaces.md
      - limits.md
      - performance.md
  - Inside: [architecture.md, agents.md]
