language: java
extends: [shared/jvm]
extensions: [java]

skip:
  - |
    [(annotation) (switch_label)] @skip
    ((field_declaration (variable_declarator name: (_) @_name)) @skip (#eq? @_name "serialVersionUID"))

# A loop on a plain `false` does not compile.
words: {stop: "false && (${site})", rethrow: "{ throw new RuntimeException(${error}); }",
        equal: "java.util.Arrays.equals(${first}, ${second})"}
defaults:
  '^void$': ~
  '^boolean$': "false"
  '^(byte|short|char|int|long|float|double)$': "0"
  '.': "null"

shapes:
  definition: |
    (method_declaration type: (_) @type name: (_) @name) @definition
    [(class_declaration name: (_) @name) (interface_declaration name: (_) @name)
     (enum_declaration name: (_) @name) (record_declaration name: (_) @name)
     (constructor_declaration name: (_) @name) (lambda_expression)] @definition
  binary: '(binary_expression operator: _ @site)'
  sum: |
    ((binary_expression operator: "+" @site) @_sum (#not-match? @_sum "\""))
  unary: '(unary_expression operator: ["-" "+" "~"] @site)'
  negation: '(unary_expression operator: "!" operand: (_) @operand) @site'
  increment: '(update_expression ["++" "--"] @site)'
  compound: |
    ((assignment_expression operator: _ @site right: (_) @_value) (#not-match? @_value "\""))
  condition: |
    (if_statement condition: (parenthesized_expression (_) @site))
    (ternary_expression condition: (_) @site)
  loop-condition: |
    (while_statement condition: (parenthesized_expression [(binary_expression) (method_invocation) (unary_expression) (identifier)] @site))
    (do_statement condition: (parenthesized_expression (_) @site))
    (for_statement condition: (_) @site)
  lone-if: |
    (if_statement condition: (parenthesized_expression (_) @site) consequence: (_) @then !alternative)
  assertion: (assert_statement) @site
  assigned: |
    (assignment_expression operator: "=" right: [(object_creation_expression) (array_creation_expression)] @site)
  boolean: '[(true) (false)] @site'
  number: |
    [(decimal_integer_literal) (hex_integer_literal) (octal_integer_literal) (binary_integer_literal)
     (decimal_floating_point_literal)] @site
  constant: '(field_declaration (variable_declarator name: (_) @name value: (_) @site))'
  string: (string_literal) @site
  collection: (array_initializer) @site
  call: |
    (method_invocation object: (_)? @callee name: (_) @callee arguments: (_) @arguments) @site
  call-statement: |
    (expression_statement (method_invocation object: (_)? @callee name: (_) @callee)) @site
  argument: '(argument_list [(object_creation_expression) (this)] @site)'
  returned: (return_statement (_) @site)
  store: |
    (expression_statement (update_expression)) @site
    (expression_statement (assignment_expression operator: ["+=" "-=" "*=" "/=" "|=" "&="])) @site
    (expression_statement (assignment_expression left: (array_access))) @site
    (method_declaration body: (block (expression_statement (assignment_expression left: (field_access))) @site))
    (if_statement consequence: (block (expression_statement (assignment_expression left: (field_access))) @site))
    (switch_block_statement_group (expression_statement (assignment_expression left: (field_access))) @site)
  throw: '(if_statement consequence: (block (throw_statement) @site) !alternative)'
  handler: |
    ((catch_clause (catch_formal_parameter name: (_) @error) body: (_) @site)
      (#not-match? @site "\\b(return|throw)\\b"))
  clean-up: (finally_clause (block) @site)
  jump: |
    (continue_statement "continue" @site)
    (if_statement consequence: (block (break_statement "break" @site)))
  arm: |
    ([(switch_block_statement_group) (switch_rule)] @site (#not-match? @site "^default"))
  lock-block: '(synchronized_statement body: (_) @body) @site'
  body: '(method_declaration type: (void_type) body: (_) @site)'
  typed-body: '(method_declaration body: (_) @site)'
  block: |
    (for_statement body: (block) @site)
    (enhanced_for_statement body: (block) @site)
    (if_statement alternative: (block) @site)
  message: '(throw_statement (object_creation_expression arguments: (argument_list . (_) @site)))'

operators:
  - name: certificate-check
    shape: call
    if: {callee: '\.(set(Default|SSL)?H|h)ostnameVerifier$'}
    at: arguments
    replacement: ((host, session) -> true)

  - name: lock-removal
    query: (modifiers "synchronized" @site)
    replacement: ""

  - name: collection
    shape: call
    if: {callee: '\b((List|Set|Map|Stream)\.of|Arrays\.asList)$'}
    at: arguments
    replacement: ()

  - name: null-coalescing
    shape: call
    if: {callee: '\.orElse$'}
    replacement: ${first}

filters:
  - name: capacity
    query: '(object_creation_expression type: (_) @type arguments: (_) @site)'
    if:
      type: '^(ArrayList|ArrayDeque|(Linked|Concurrent)?Hash(Map|Set)|String(Builder|Buffer))\b'
      site: '^\((\d+|[^"]*\b(size\(\)|length|[A-Z_]*(SIZE|CAPACITY))[^"]*)\)$'

  - name: wording
    rules:
      - shape: call
        if: {callee: '\b(requireNonNull|check(Argument|State|NotNull))$', arguments.2: '"'}
        at: arguments.2
      - query: |
          (constructor_declaration name: (_) @name
            body: (constructor_body (explicit_constructor_invocation arguments: (argument_list . (_) @site))))
        if: {name: '(Exception|Error)$', site: '"'}
