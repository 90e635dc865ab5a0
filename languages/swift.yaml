language: swift
extensions: [swift]
comment: //
has_preprocessor: true
version: swift --version
toolchains:
  - {file: Package.swift, nearest: true, build: swift build --build-tests, test: swift test --skip-build}

tests: ["**/{Tests,*Tests}", "**/*{Test,Tests}.swift"]
not_sources: ["**/{Pods,Carthage}", "**/Package*.swift"]

skip:
  - '[(attribute) (availability_condition)] @skip'
  - (switch_pattern (pattern (_) @skip))

words: {"null": nil, nothing: "do {}", empty_block: "do {}", rethrow: throw error,
        first: "${arguments.1}",
        typed_body: "{ return ${default} }"}
defaults:
  '\?$': nil
  '^Bool$': "false"
  '^(U?Int\d*|Double|Float)$': "0"
  '^String$': '""'
  '^\[[^:]*\]$': "[]"
  '^\[.*\]$': "[:]"

shapes:
  definition: |
    (function_declaration . (modifiers)? . (simple_identifier) @name
      [(user_type) (optional_type) (array_type) (dictionary_type)]? @type) @definition
    [(class_declaration name: (type_identifier) @name) (lambda_literal)] @definition
  binary: |
    [(equality_expression op: _ @site) (comparison_expression op: _ @site)
     (conjunction_expression op: _ @site) (disjunction_expression op: _ @site)
     (additive_expression op: _ @site) (multiplicative_expression op: _ @site)
     (bitwise_operation op: _ @site) (infix_expression op: (_) @site)]
  sum: |
    ((additive_expression op: "+" @site) @_sum (#not-match? @_sum "[\"\\[]"))
  unary: '(prefix_expression operation: ["-" "+" "~"] @site)'
  negation: '(prefix_expression operation: (bang) target: (_) @operand) @site'
  compound: '(assignment operator: _ @site)'
  coalesce: '(nil_coalescing_expression if_nil: (_) @right) @site'
  condition: |
    (if_statement . condition: (_) @site . (statements))
    (ternary_expression condition: (_) @site)
  loop-condition: |
    (while_statement . condition: (_) @site . (statements))
    (repeat_while_statement condition: (_) @site)
  lone-if: '(if_statement . condition: (_) @site . (statements) @then .)'
  boolean: (boolean_literal) @site
  number: '[(integer_literal) (real_literal) (hex_literal)] @site'
  constant: '(property_declaration name: (_) @name value: (integer_literal) @site)'
  string: (line_string_literal) @site
  collection: (array_literal) @site
  call: |
    ((call_expression . (_) @callee (call_suffix . [(value_arguments) (lambda_literal)] @arguments)) @site
      (#not-match? @arguments "^\\["))
  call-statement: |
    ((statements
      [(call_expression . (_) @callee) (try_expression expr: (call_expression . (_) @callee))
       (await_expression expr: (call_expression . (_) @callee))] @site)
      (#not-eq? @callee "defer"))
  returned: '(control_transfer_statement "return" result: (_) @site)'
  store: |
    (assignment target: (directly_assignable_expression (navigation_expression))) @site
    (assignment operator: ["+=" "-=" "*=" "/="]) @site
  throw: (if_statement (statements (control_transfer_statement (throw_keyword)) @site))
  handler: (catch_block (statements) @site)
  jump: |
    (control_transfer_statement "continue" @site)
    (if_statement (statements (control_transfer_statement "break" @site)))
  arm: (switch_statement (switch_entry (switch_pattern)) @site (switch_entry (default_keyword)))
  typed-body: '(function_declaration body: (_) @site)'
  block: '[(for_statement (statements) @site) (if_statement (else) . (statements) @site)]'
  clean-up: |
    ((call_expression . (_) @_keyword (call_suffix (lambda_literal (statements) @site))) (#eq? @_keyword "defer"))
  regex: (regex_literal) @site
  # Nil will do only where the value could be nil before.
  assigned: '((assignment operator: "=" result: (_) @site) (#match? @site "^try\\? |^[\\w.]+(\\?\\.\\w+| as\\? \\w+)$"))'
  argument: '((value_argument value: (_) @site) (#match? @site "^try\\? |^[\\w.]+(\\?\\.\\w+| as\\? \\w+)$"))'
  slice-bound: |
    ((value_arguments (value_argument value: (range_expression start: (_) @site))) @_index (#match? @_index "^\\["))
  alternative: |
    ((switch_statement (switch_entry (switch_pattern) @site) @_entry (switch_entry (default_keyword)))
      (#match? @_entry "^case [\\w.\" ]+,"))

operators:
  - name: guard-removal
    query: '(guard_statement . condition: (_) @site . (else))'
    replacement: "true"

  - name: collection
    query: (dictionary_literal) @site
    replacement: "[:]"

  - name: range-boundary
    query: '(range_expression op: _ @site)'
    swap: {"..<": "...", "...": "..<"}

  - name: optional-chaining
    query: (navigation_expression "?" @site)
    replacement: "!"

  - name: error-ignored
    query: (statements (try_expression (try_operator) @site))
    swap: {try: "try?"}

  - name: body-removal
    query: '((function_declaration body: (_) @site) @_f (#not-match? @_f "^[^{]*->"))'
    replacement: "{}"
