filters:
  - name: style
    summary: Class names and inline styles in JSX
    query: |
      ((jsx_attribute . (property_identifier) @_name) @site (#any-of? @_name "className" "style"))
