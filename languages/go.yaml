language: go
extensions: [go]
comment: //
version: go version
runner: go
tells_lines: '\bruntime\.(Caller|Stack)|\bdebug\.(Print)?Stack|\bL(short|long)file'
tells_time: '\b\w*[nN]ow\(\)|\btime\.(Since|Until)\('
compile_error: '^FAIL\s+\S+ \[build failed\]'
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

switches:
  forms:
    - query: '(block "{" @site)'
      only: '\A\{ [^\n]*;\z'
      inside: true
      each: "if sabot_on(${number}) { ${mutant} }}; "
    - query: |
        ((statement_list) @site (#not-match? @site "\\bfallthrough\\z"))
      each: &if "if sabot_on(${number}) { ${mutant} } else "
      middle: "{ "
      close: " }"
    - query: |
        [(expression_statement) (send_statement) (inc_statement) (dec_statement)
         (assignment_statement) (return_statement) (go_statement) (defer_statement) (if_statement)
         (for_statement) (expression_switch_statement) (type_switch_statement) (select_statement)
         (break_statement) (continue_statement)] @site
      each: *if
      middle: "{ "
      close: " }"
    - query: |
        [(if_statement condition: (_) @site) (for_clause condition: (_) @site)
         (for_statement . (binary_expression) @site)]
        (binary_expression operator: ["==" "!=" "<" "<=" ">" ">=" "&&" "||"]) @site
        (unary_expression operator: "!") @site
        [(true) (false)] @site
      open: (
      each: "sabot_on(${number}) && (${mutant}) || !sabot_on(${number}) && ("
      after_each: )
      close: )
    # No expression can choose between two others, and a function has to name their type.
    - query: |
        (var_spec value: (expression_list
          (composite_literal type: [(slice_type) (array_type) (map_type) (type_identifier)] @_type) @site)
          (#not-match? @_type "\\n"))
      open: "func() ${type} { "
      each: &return "if sabot_on(${number}) { return (${mutant}) }; "
      middle: "return "
      close: " }()"
    - query: |
        (var_spec value: (expression_list [
          [(interpreted_string_literal) (raw_string_literal)] @site
          (call_expression arguments:
            (argument_list [(interpreted_string_literal) (raw_string_literal)] @site))]))
      open: "func() string { "
      each: *return
      middle: "return "
      close: " }()"
    # The second guess at the type of a parameter.
    - query: |
        (var_spec value: (expression_list (call_expression arguments: (argument_list (int_literal) @site))))
      open: "func() int64 { "
      each: *return
      middle: "return "
      close: " }()"
    - query: |
        (var_spec !type value: (expression_list
          [(int_literal) @site (call_expression arguments: (argument_list (int_literal) @site))]))
      open: "func() int { "
      each: *return
      middle: "return "
      close: " }()"
  never: |
    (const_declaration) @within
    [(if_statement initializer: (_) @site) (if_statement alternative: (_) @site)
     (expression_switch_statement initializer: (_) @site) (type_switch_statement initializer: (_) @site)
     (for_clause initializer: (_) @site) (for_clause update: (_) @site)
     (communication_case communication: (_) @site) (labeled_statement (_) @site)]
  statement: |
    [(function_declaration) (method_declaration) (var_declaration) (block) (short_var_declaration)
     (expression_statement) (send_statement) (inc_statement) (dec_statement) (assignment_statement)
     (return_statement) (go_statement) (defer_statement) (if_statement) (for_statement)
     (expression_switch_statement) (type_switch_statement) (select_statement) (break_statement)
     (continue_statement)] @site
  loop:
    query: '(for_statement body: (_) @site)'
    open: "{ sabot_on(0); "
    close: " }"
  ends_line: '([\w)\]}"''`\x80-\xff]|\+\+|--)\z'
  mentions: |
    (short_var_declaration left: (expression_list (identifier) @local))
    [(range_clause left: (expression_list (identifier) @local))
     (receive_statement left: (expression_list (identifier) @local))
     (type_switch_statement alias: (expression_list (identifier) @local))]
    (var_spec (identifier) @local)
    (labeled_statement label: (_) @local)
    (label_name) @label
    (parameter_declaration (identifier) @known)
    (selector_expression operand: (identifier) @qualifier)
    (qualified_type package: (_) @qualifier)

# In a block of its own, `a, err :=` would hide a parameter or result that it now assigns.
never_switched:
  - |
    ([(function_declaration body: (block (statement_list) @site))
      (method_declaration body: (block (statement_list) @site))
      (func_literal body: (block (statement_list) @site))] @_function
      (#match? @_function "(?s)\\A(?:(?!\\{\\s*\\n).)*?[(,\\s](\\w+)[ ,](?=.*\\{.*(?:\\bdefer\\b|\\bfunc\\b|\\breturn\\s*\\n|&\\1\\b)).*?\\n\\s*(?:\\1(?:, *\\w+)+|(?:\\w+, *)+\\1(?:, *\\w+)*) *:="))
