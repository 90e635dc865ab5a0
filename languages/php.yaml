language: php
extensions: [php]
comment: //
preamble: '<\?php\s*\n'
check: php -l
version: php --version
toolchains:
  - {file: composer.json, has: {composer.json: pestphp/pest}, test: vendor/bin/pest --bail --no-coverage}
  - {file: "phpunit.{xml,xml.dist,dist.xml}", has: {composer.json: phpunit/phpunit},
     test: vendor/bin/phpunit --stop-on-defect --no-coverage}
  - {file: "phpunit.{xml,xml.dist,dist.xml}", test: phpunit --stop-on-defect --no-coverage}
  - {file: composer.json, has: {composer.json: '"test"\s*:'}, test: composer test}

tests: ["**/Tests", "**/*Test.php"]
not_sources: ["{config,public,storage,var,bootstrap}", "**/migrations", "**/*.blade.php"]

skip:
  - |
    [(declare_statement) (attribute_list) (require_expression) (require_once_expression)
     (include_expression) (include_once_expression)] @skip

words: {rethrow: "{ throw ${error}; }", equal: "(${first} === ${second})"}
defaults:
  '^(void|never)$': ~
  '^bool$': "false"
  '^(int|float)$': "0"
  '^string$': "''"
  '^(array|iterable)$': "[]"
  '': "null"

shapes:
  definition: |
    (function_definition name: (_) @name return_type: (_)? @type) @definition
    (method_declaration name: (_) @name return_type: (_)? @type) @definition
    [(class_declaration name: (_) @name) (anonymous_function) (arrow_function)] @definition
  binary: '(binary_expression operator: _ @site)'
  sum: '(binary_expression operator: "+" @site)'
  unary: '(unary_op_expression operator: ["-" "+" "~"] @site)'
  negation: '(unary_op_expression operator: "!" argument: (_) @operand) @site'
  increment: '(update_expression operator: _ @site)'
  compound: '(augmented_assignment_expression operator: _ @site)'
  coalesce: '(binary_expression operator: "??" right: (_) @right) @site'
  condition: |
    (if_statement condition: (parenthesized_expression (_) @site))
    (else_if_clause condition: (parenthesized_expression (_) @site))
    (conditional_expression condition: (_) @site)
  loop-condition: |
    (while_statement condition: (parenthesized_expression (_) @site))
    (do_statement condition: (parenthesized_expression (_) @site))
    (for_statement condition: (_) @site)
  lone-if: |
    (if_statement condition: (parenthesized_expression (_) @site) body: (_) @then !alternative)
  assigned: '(assignment_expression right: (_) @site)'
  boolean: (boolean) @site
  number: '[(integer) (float)] @site'
  constant: (const_element (name) @name (integer) @site)
  string: '[(string) (encapsed_string)] @site'
  collection: (array_creation_expression) @site
  call: |
    [(function_call_expression function: (_) @callee arguments: (_) @arguments)
     (member_call_expression object: (_) @callee name: (_) @callee arguments: (_) @arguments)
     (scoped_call_expression scope: (_) @callee name: (_) @callee arguments: (_) @arguments)] @site
  call-statement: |
    (expression_statement
      [(function_call_expression function: (_) @callee)
       (member_call_expression object: (_) @callee name: (_) @callee)
       (scoped_call_expression scope: (_) @callee name: (_) @callee)]) @site
  argument: '(argument [(variable_name) (member_access_expression)] @site .)'
  named-argument: '(argument name: (_)) @site'
  returned: '[(return_statement (_) @site) (arrow_function body: (_) @site)]'
  store: |
    (expression_statement [(augmented_assignment_expression) (update_expression)]) @site
    (expression_statement (assignment_expression left: [(member_access_expression) (subscript_expression)])) @site
    (unset_statement) @site
  throw: (expression_statement (throw_expression)) @site
  handler: '(catch_clause name: (_)? @error body: (_) @site)'
  clean-up: '(finally_clause body: (_) @site)'
  jump: |
    (continue_statement "continue" @site)
    (if_statement body: [(break_statement "break" @site) (compound_statement (break_statement "break" @site))])
  arm: (case_statement) @site
  body: |
    ([(function_definition body: (_) @site) (method_declaration body: (_) @site)]
      (#not-match? @site "^\\{\\s*return\\b"))
  block: |
    [(for_statement body: (compound_statement) @site) (foreach_statement body: (compound_statement) @site)]
    (else_clause body: (compound_statement) @site)
  message: (throw_expression (object_creation_expression (arguments . (_) @site)))

operators:
  - name: optional-chaining
    query: '[(nullsafe_member_access_expression "?->" @site) (nullsafe_member_call_expression "?->" @site)]'
    replacement: ->

  - name: slice
    shape: call
    if: {callee: '^(substr|mb_substr|array_slice)$'}
    replacement: ${first}

  - name: stream
    shape: call
    if: {callee: '^array_(filter|unique|reverse|values)$'}
    replacement: ${first}

  - name: arm-removal
    query: (match_conditional_expression) @site
    replacement: ""
    separator: ","

  - name: method
    shape: call
    at: callee
    swap: {strtolower: strtoupper, strtoupper: strtolower, trim: ltrim, ltrim: rtrim, rtrim: ltrim,
           str_starts_with: str_ends_with, str_ends_with: str_starts_with, floor: ceil, ceil: floor}
