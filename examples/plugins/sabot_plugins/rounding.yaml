language: python
operators:
  - name: rounding-removal
    category: arithmetic
    summary: Leaves a number unrounded
    query: |
      ((call function: (identifier) @name arguments: (argument_list . (_) @number)) @site
        (#eq? @name "round"))
    replacement: (${number})
