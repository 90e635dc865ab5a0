filters:
  - name: style
    summary: Class names and inline styles in JSX
    query: |
      ((jsx_attribute . (property_identifier) @_name) @site (#any-of? @_name "className" "style"))

switch_forms:
  - query: '((jsx_attribute (string) @site) (#not-match? @site "[\\\\&\\n]"))'
    only: '\A("\w*"|''\w*'')\z'
    open: "{"
    each: "__sabot(${number})?${mutant}:"
    close: "}"
