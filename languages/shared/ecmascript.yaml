# JavaScript and TypeScript.
comment: //
toolchains:
  - {file: pnpm-lock.yaml, has: &test {package.json: '"test"\s*:\s*"(?!echo )'}, test: pnpm test}
  - {file: yarn.lock, has: *test, test: yarn test}
  - {file: package.json, has: *test, test: npm test}
  - {file: "deno.{json,jsonc}", test: deno test --allow-all --no-check}
env: {CI: "true"}
compile_error: ' TS\d{4,5}: |TypeCheckError|Transform failed with|PARSE_ERROR|(Illegal|Unsyntactic) continue'

tests:
  - "**/{__tests__,__mocks__,__fixtures__,spec,e2e,cypress,src/testing,src/mocks}"
  - "**/{test,tests,setupTests,setup-tests,test-setup,test-utils,*.test,*.spec,*.cy,*.test-d,*.tst,*_test,*.bench,*.stories}.*"
not_sources:
  - "{coverage,out,public,static,sample,demo}"
  - "**/{dist,bower_components}"
  - "**/{*.min,*.bundle,*.config,*.conf,*.setup,*.d,gulpfile,Gruntfile}.*"

skip:
  - |
    (import_statement) @skip
    (export_statement source: (_) @skip)
    (expression_statement . (string) .) @skip
    ((call_expression function: (_) @_f) @skip (#any-of? @_f "require" "import"))
    (pair key: [(string) (number)] @skip)
    ((if_statement condition: (_) @_c) @skip (#match? @_c "import\\.meta\\.vitest"))

version: node --version
bodies:
  - query: |
      ([(function_declaration body: (_) @body) (function_expression body: (_) @body)
        (generator_function_declaration body: (_) @body) (generator_function body: (_) @body)
        (method_definition body: (_) @body) (arrow_function body: (statement_block) @body)]
        (#not-match? @body "^\\{(\\s|//.*|/\\*[\\s\\S]*?\\*/)*+['\"]"))
    inside: true
    each: __sabot(${number});
  - query: "(arrow_function body: (expression) @body)"
    open: (
    each: __sabot(${number}),
    close: )
test_pieces: {unless: '\bexports?\b'}

words: {"null": undefined, rethrow: "{ throw ${error}; }", equal: "${first}.equals(${second})"}

shapes:
  definition: |
    (function_declaration name: (_) @name) @definition
    (generator_function_declaration name: (_) @name) @definition
    (class_declaration name: (_) @name) @definition
    (method_definition name: (_) @name) @definition
    (variable_declarator name: (identifier) @name value: [(arrow_function) (function_expression)]) @definition
  binary: '(binary_expression operator: _ @site)'
  sum: '(binary_expression operator: "+" @site)'
  unary: '(unary_expression operator: ["-" "+" "~"] @site)'
  negation: '(unary_expression operator: "!" argument: (_) @operand) @site'
  increment: '(update_expression operator: _ @site)'
  compound: '(augmented_assignment_expression operator: _ @site)'
  coalesce: '(binary_expression operator: "??" right: (_) @right) @site'
  condition: |
    (if_statement condition: (parenthesized_expression (_) @site))
    (ternary_expression condition: (_) @site)
  loop-condition: |
    (while_statement condition: (parenthesized_expression (_) @site))
    (do_statement condition: (parenthesized_expression (_) @site))
    (for_statement condition: (binary_expression) @site)
  lone-if: |
    (if_statement condition: (parenthesized_expression (_) @site) consequence: (_) @then !alternative)
  assigned: '(assignment_expression right: (_) @site)'
  boolean: '[(true) (false)] @site'
  number: (number) @site
  constant: '(variable_declarator name: (identifier) @name value: (number) @site)'
  string: '[(string) (template_string)] @site'
  regex: (regex_pattern) @site
  collection: '[(array) (object)] @site'
  call: '(call_expression function: (_) @callee arguments: (_) @arguments) @site'
  call-statement: |
    (expression_statement (call_expression function: (_) @callee)) @site
    (expression_statement (await_expression (call_expression function: (_) @callee))) @site
  argument: '(arguments [(identifier) (member_expression) (call_expression) (this)] @site)'
  named-argument: |
    (arguments (spread_element) @site)
    (arguments (object [(pair) (shorthand_property_identifier) (spread_element)] @site))
  returned: |
    (return_statement (_) @site)
    (arrow_function body: (expression) @site)
  store: |
    (expression_statement [(augmented_assignment_expression) (update_expression) (yield_expression)]) @site
    (expression_statement (assignment_expression left: [(member_expression) (subscript_expression)])) @site
    (expression_statement (unary_expression operator: "delete")) @site
    ((return_statement) @site (#match? @site "^return;?$"))
  throw: (throw_statement) @site
  handler: '(catch_clause parameter: (identifier)? @error body: (_) @site)'
  clean-up: '(finally_clause body: (_) @site)'
  jump: |
    (continue_statement "continue" @site)
    (if_statement consequence: (break_statement "break" @site))
    (if_statement consequence: (statement_block (break_statement "break" @site)))
  arm: (switch_case) @site
  await: (await_expression (_) @operand) @site
  body: |
    ([(function_declaration body: (_) @site) (function_expression body: (_) @site)
      (method_definition body: (_) @site) (arrow_function body: (statement_block) @site)]
      (#not-match? @site "^\\{\\s*return\\b"))
  block: |
    (for_statement body: (statement_block) @site)
    (for_in_statement body: (statement_block) @site)
    (else_clause (statement_block) @site)
  message: |
    ((new_expression constructor: (_) @_class arguments: (arguments . (_) @site)) (#match? @_class "Error$"))

operators:
  - name: certificate-check
    query: '(pair key: (_) @name value: (_) @site)'
    if: {name: '^(rejectUnauthorized|strictSSL)$'}
    replacement: "false"

  - name: lock-removal
    shape: call
    if: {callee: '\.(runExclusive|withLock)$'}
    replacement: (${first})()

  - name: optional-chaining
    rules:
      - query: (member_expression (optional_chain) @site)
        replacement: .
      - query: (subscript_expression (optional_chain) @site)
        replacement: ""

  - name: method
    shape: call
    if: {callee: '\.(?<name>\w++)$'}
    at: name
    swap: {trim: trimStart, push: unshift, unshift: push, pop: shift, shift: pop}

# docs/rules.md explains this table.
switches:
  forms:
    - query: |
        ([(function_declaration body: (_) @site) (function_expression body: (_) @site)
          (generator_function_declaration body: (_) @site) (generator_function body: (_) @site)
          (method_definition body: (_) @site) (arrow_function body: (statement_block) @site)]
          (#not-match? @site "^\\{\\s*['\"]"))
      only: '\A\{\}\z'
      inside: true
      each: if(__sabot(${number}))return;
    - query: |
        [(try_statement body: (_) @site) (catch_clause body: (_) @site) (finally_clause body: (_) @site)]
      atom: '\A\{\}\z'
      open: "{"
      each: "if(__sabot(${number}))${mutant}else "
      close: "}"
    - query: |
        ((statement) @site
          (#kind-of? @site "expression_statement" "if_statement" "switch_statement" "for_statement"
            "for_in_statement" "while_statement" "do_statement" "try_statement" "return_statement"
            "throw_statement" "break_statement" "continue_statement" "statement_block"
            "labeled_statement" "empty_statement"))
      atom: '\A(;|\{\})\z'
      each: "if(__sabot(${number})){${mutant}}else "
    - query: (expression) @site
      atom: '\A([\w$]+!?|""|''''|``|\[\])\z'
      lead: "0,"
      open: (
      each: "__sabot(${number})?(${mutant}):"
      close: )
  never: |
    (call_expression function: (_) @site)
    (new_expression constructor: (_) @site)
    (update_expression argument: (_) @site)
    (unary_expression operator: "delete" argument: (_) @site)
    (unary_expression operator: "typeof" argument: (identifier) @site)
    (parenthesized_expression [(member_expression) (subscript_expression)] @site)
    ([(member_expression object: (_) @site) (subscript_expression object: (_) @site)]
      (#match? @site "\\?\\.|^super$"))
    ((expression_statement (call_expression function: (super)) @site) @whole)
    (labeled_statement body: (_) @site)
    ([(variable_declarator value: (_) @site) (pair value: (_) @site)
      (assignment_expression left: (identifier) right: (_) @site) (assignment_pattern right: (_) @site)
      (export_statement value: (_) @site)]
      (#kind-of? @site "arrow_function" "function_expression" "generator_function" "class"))
  statement: (statement) @site
  continues_line: "([`+-/"
  loop:
    query: |
      [(for_statement body: (_) @site) (for_in_statement body: (_) @site)
       (while_statement body: (_) @site) (do_statement body: (_) @site)]
    open: "if(__sabot(0));else "
  end: |

    var __sabot_;function __sabot(n){return(__sabot_||(__sabot_=globalThis.__sabot__))(n)}
  ends_with_semicolon: [expression_statement, lexical_declaration, variable_declaration, do_statement,
                        return_statement, throw_statement, break_statement, continue_statement,
                        field_definition, public_field_definition, property_signature,
                        method_signature, type_alias_declaration]
  texts:
    template_string:
      parts: [string_fragment, escape_sequence]
      line_breaks: {'\\\r?\n': "", '\r?\n': '\n'}
    jsx_element:
      parts: [jsx_text, html_character_reference]
      line_breaks: {'\A[ \t]*\r?\n\s*|[ \t]*\r?\n\s*\z': "", '[ \t]*\r?\n\s*': " "}
