language: go
extensions: [go]
comment: //
version: go version
toolchains:
  - {file: go.mod, nearest: true, build: go build ./..., test: go test -count=1 -failfast ./...}
# Each mutant adds to the build cache, which must go when the run ends.
env: {GOFLAGS: -vet=off, GOCACHE: $SABOT_SCRATCH/go}

tests: ["**/*_test.go"]
not_sources: ["**/_*", "**/*.pb.go", "**/{zz_generated*,mock_*,*_mock}.go"]

skip:
  - |
    [(import_declaration) (array_type)] @skip
    (field_declaration tag: (_) @skip)
    (expression_case value: (expression_list [(int_literal) (interpreted_string_literal)] @skip))

# An unused variable or import does not compile, so dropped code stays, out of reach.
words: {always: "true || (${site})", never: "false && (${site})", nothing: "if false { ${site} }",
        "null": nil, below_zero: ~, equal: "(string(${first}) == string(${second}))"}
# The common form of the first would leave an import unused.
without: [escaping-removal, stream]
defaults:
  '^(error|any|interface\{\}|\*.*|\[\].*|map\[.*|func\(.*)$': nil
  '^bool$': "false"
  '^string$': '""'
  '^(u?int\d*|float\d+|byte|rune)$': "0"
  '^[^(]': "*new(${type})"

shapes:
  definition: |
    (function_declaration name: (_) @name result: (_)? @type) @definition
    (method_declaration name: (_) @name result: (_)? @type) @definition
    (func_literal result: (_)? @type) @definition
  binary: '(binary_expression operator: _ @site)'
  sum: |
    ((binary_expression operator: "+" @site) @_sum (#not-match? @_sum "[\"`]"))
  unary: '(unary_expression operator: ["-" "+" "^"] @site)'
  negation: '(unary_expression operator: "!" operand: (_) @operand) @site'
  increment: '[(inc_statement "++" @site) (dec_statement "--" @site)]'
  compound: |
    ((assignment_statement operator: _ @site right: (_) @_value) (#not-match? @_value "[\"`]"))
  condition: '(if_statement condition: (_) @site)'
  loop-condition: |
    (for_clause condition: (_) @site)
    (for_statement . (binary_expression) @site)
  lone-if: '(if_statement condition: (_) @site consequence: (_) @then !alternative)'
  assigned: |
    ((assignment_statement operator: "=" right: (expression_list . (_) @site .))
      (#match? @site "^(&|make\\()"))
  boolean: '[(true) (false)] @site'
  number: '[(int_literal) (float_literal)] @site'
  constant: '(const_spec name: (_) @name value: (expression_list . (_) @site .))'
  string: '[(interpreted_string_literal) (raw_string_literal)] @site'
  collection: '(composite_literal type: [(slice_type) (map_type)] body: (_) @site)'
  slice-bound: '[(slice_expression start: (_) @site) (slice_expression end: (_) @site !capacity)]'
  call: '(call_expression function: (_) @callee arguments: (_) @arguments) @site'
  call-statement: |
    (statement_list (expression_statement (call_expression function: (_) @callee)) @site)
    (defer_statement (call_expression function: (_) @callee)) @site
    (go_statement (call_expression function: (_) @callee)) @site
  argument: '(argument_list (unary_expression operator: "&" operand: (selector_expression)) @site)'
  named-argument: |
    (composite_literal type: [(type_identifier) (qualified_type)]
      body: (literal_value (keyed_element value: (literal_element [(selector_expression) (true) (int_literal)])) @site))
  returned: |
    (return_statement (expression_list . [(selector_expression) (binary_expression) (index_expression) (unary_expression)] @site .))
  store: |
    (statement_list [(assignment_statement) (inc_statement) (dec_statement) (send_statement)] @site)
  jump: |
    (continue_statement "continue" @site)
    (if_statement consequence: (block (statement_list (break_statement "break" @site))))
  arm: (expression_case) @site
  alternative: '((expression_case value: (expression_list (_) @site) @_all) (#match? @_all "^[\\w., ]+,"))'

operators:
  - name: certificate-check
    query: '(composite_literal type: (_) @type body: (literal_value "{" @site) @body)'
    if: {type: '^tls\.Config$'}
    unless: {body: 'InsecureSkipVerify|\A\{\s*\}'}
    replacement: "{InsecureSkipVerify: true, "

  - name: escaping-removal
    shape: call
    if: {callee: '\.(EscapeString|HTMLEscapeString|QueryEscape|PathEscape|QuoteMeta)$'}
    replacement: func(s string) string { _ = ${callee}; return s }${arguments}

  - name: constant-time-comparison
    shape: call
    if: {callee: '^subtle\.ConstantTimeCompare$'}
    replacement: >-
      func(a, b []byte) int { _ = ${callee}; if string(a) == string(b) { return 1 }; return 0 }${arguments}

  - name: error-ignored
    rules:
      - query: &passes-up |
          (if_statement condition: (binary_expression left: (_) @error operator: "!=" right: (nil))
            consequence: (block (statement_list (return_statement (expression_list (_) @site .)))))
        if: {error: '(?i)err', site: '^err$'}
        replacement: nil
      - query: *passes-up
        if: {error: '(?i)err'}
        unless: {site: '^(err|nil|true|false)$'}
        replacement: func(error) error { return nil }(${site})

  - name: body-removal
    rules:
      - query: |
          (function_declaration !result body: (block "{" @site (statement_list)))
          (method_declaration !result body: (block "{" @site (statement_list)))
        replacement: "{ return;"
      - query: |
          (function_declaration result: (_) body: (block "{" @site (statement_list)))
          (method_declaration result: (_) body: (block "{" @site (statement_list)))
        replacement: "{ return ${default};"
      - query: '(for_statement (range_clause) body: (block "{" @site (statement_list)))'
        replacement: "{ continue;"

filters:
  - name: formality
    query: '(return_statement (expression_list (_) @site (_) @error .))'
    if: {error: '^(err$|[\w.]*\bErr[A-Z]|errors\.New\(|fmt\.Errorf\()', site: '^(0|""|false|nil|-1)$'}
  - name: capacity
    shape: call
    if: {callee: '^make$', arguments.1: '^\[\]'}
    at: arguments.3
  - name: capacity
    shape: call
    if: {callee: '^make$', arguments.1: '^map\['}
    at: arguments.2
