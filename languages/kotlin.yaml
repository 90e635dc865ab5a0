language: kotlin
short_name: kt
extends: [shared/jvm]
extensions: [kt]

skip:
  - (annotation) @skip

words: {nothing: Unit, not_in: "!in", is_not: "!is", rethrow: "{ throw ${error} }",
        equal: "${first}.contentEquals(${second})", typed_body: "{ return ${default} }"}
defaults:
  '\?$': "null"
  '^Boolean$': "false"
  '^(Byte|Short|Int|Long)$': "0"
  '^Double$': "0.0"
  '^String$': '""'
  '^(List|Collection|Iterable)<': emptyList()
  '^Set<': emptySet()
  '^Map<': emptyMap()

shapes:
  definition: |
    (function_declaration name: (_) @name (function_value_parameters) . [(user_type) (nullable_type)]? @type) @definition
    [(class_declaration name: (_) @name) (object_declaration name: (_) @name) (lambda_literal)] @definition
  binary: |
    (binary_expression operator: _ @site)
    (in_expression ["in" "!in"] @site)
    (is_expression ["is" "!is"] @site)
  sum: |
    ((binary_expression operator: "+" @site) @_sum (#not-match? @_sum "\""))
  unary: '(unary_expression operator: ["-" "+"] @site)'
  negation: '(unary_expression operator: "!" argument: (_) @operand) @site'
  increment: '(unary_expression operator: ["++" "--"] @site)'
  compound: '(assignment operator: _ @site)'
  coalesce: '(binary_expression operator: "?:" right: (_) @right) @site'
  condition: '(if_expression condition: (_) @site)'
  loop-condition: '[(while_statement condition: (_) @site) (do_while_statement condition: (_) @site)]'
  lone-if: '(if_expression condition: (_) @site . (_) @then .)'
  boolean: '((identifier) @site (#any-of? @site "true" "false"))'
  number: '[(number_literal) (float_literal)] @site'
  constant: (property_declaration (variable_declaration (identifier) @name) (number_literal) @site)
  string: (string_literal) @site
  call: (call_expression . (_) @callee [(value_arguments) (annotated_lambda)] @arguments) @site
  call-statement: |
    (block (call_expression . (_) @callee) @site)
    (when_entry (call_expression . (_) @callee) @site .)
  # Null will do only where the value could be null before.
  assigned: '((assignment operator: "=" right: (_) @site) (#match? @site "^[\\w.]+(\\?\\.\\w+|OrNull\\(\\))$"))'
  argument: '((value_argument (_) @site .) (#match? @site "^[\\w.]+(\\?\\.\\w+|OrNull\\(\\))$"))'
  named-argument: '[(value_argument "=") (value_argument (spread_expression))] @site'
  returned: |
    (return_expression (_) @site .)
    (function_body "=" (_) @site)
  store: |
    (assignment left: [(navigation_expression) (index_expression)]) @site
    (block (assignment operator: ["+=" "-=" "*=" "/="]) @site)
  throw: |
    (if_expression condition: (_) . (throw_expression) @site .)
    (if_expression condition: (_) . (block (throw_expression) @site) .)
  handler: (catch_block . (identifier) @error (block) @site)
  clean-up: (finally_block (block) @site)
  jump: '((identifier) @site (#any-of? @site "break" "continue"))'
  arm: '(when_entry condition: (_)) @site'
  body: (function_declaration (function_value_parameters) . (function_body (block) @site))
  typed-body: (function_declaration (function_body (block) @site))
  block: |
    (for_statement (block) @site)
    (block (if_expression "else" . (block) @site))
  alternative: '((when_entry condition: (_) @site) @_entry (#match? @_entry "^[\\w.\" ]+,"))'
  message: (throw_expression (call_expression (value_arguments . (_) @site)))

operators:
  - name: lock-removal
    query: (call_expression . (_) @site (annotated_lambda))
    if: {site: '^synchronized\(|\.withLock$'}
    replacement: run

  - name: bitwise-operator
    query: (infix_expression (_) . (identifier) @site . (_))
    swap: {and: or, or: and, xor: and, shl: shr, shr: shl}

  - name: range-boundary
    rules:
      - query: (range_expression [".." "..<"] @site)
        swap: {"..": " until ", "..<": ".."}
      - query: (infix_expression (_) . (identifier) @site . (_))
        swap: {until: ".."}

  - name: optional-chaining
    query: (navigation_expression "?." @site)
    replacement: "!!."

  - name: collection
    shape: call
    if: {callee: '^(mutableL|l)istOf$|^(set|map)Of$'}
    at: arguments
    replacement: ()

  - name: method
    shape: call
    if: {callee: '\.(?<name>\w++)$'}
    at: name
    swap: {trim: trimStart, first: last, last: first, isEmpty: isNotEmpty, isNotEmpty: isEmpty}
