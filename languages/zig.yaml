language: zig
extensions: [zig]
comment: //
compile_error: '\d+ compilation errors?|^\S+\.zig:\d+:\d+: error: '
version: zig version
toolchains:
  - {file: build.zig, build: zig build, test: zig build test}
env: {ZIG_GLOBAL_CACHE_DIR: $SABOT_SCRATCH/zig}

tests: ["**/{test,tests,*_test}.zig"]
not_sources: ["zig-out", "**/build.zig"]

skip:
  - |
    [(test_declaration) (array_type)] @skip
    ((builtin_function (builtin_identifier) @_f) @skip (#match? @_f "^@(import|embedFile|cInclude|compileError|field|hasDecl)$"))
    (switch_case . (integer) @skip "=>")

# An unused name does not compile, so dropped code stays, out of reach.
words: {"null": "(if (true) null else ${site})", rethrow: "{ if (false) ${site} return ${error}; }",
        always: "true or (${site})", never: "false and (${site})", nothing: "if (false) { ${site} }",
        empty_block: "{ if (false) ${site} }", below_zero: ~, first: "${site.2}", second: "${site.3}",
        equal: "std.mem.eql(u8, &${second}, &${site.4})"}
without: [regex, stream]
defaults:
  '^(\w*!)?bool$': "false"
  '^(\w*!)?([uif]\d+|[ui]size)$': "0"
  '^(\w*!)?\?': "null"

shapes:
  definition: '(function_declaration name: (_) @name type: (_) @type) @definition'
  binary: '((binary_expression operator: _ @site) (#not-eq? @site "||") (#not-eq? @site "**"))'
  sum: '(binary_expression operator: "+" @site)'
  unary: '(unary_expression operator: ["-" "~"] @site)'
  negation: |
    (unary_expression operator: "!" argument: (_) @operand) @site
    (if_statement condition: (error_union_type !error ok: (_) @operand) @site)
    (field_expression object: (error_union_type !error ok: (_) @operand) @site)
  compound: |
    (variable_declaration ["+=" "-=" "*=" "/=" "|=" "&=" "^=" "<<=" ">>="] @site)
    (assignment_expression operator: _ @site)
  condition: |
    (if_statement condition: (_) @site . body: (_))
    ((if_expression condition: (_) @site . (_) @_next) (#not-kind-of? @_next "payload"))
  loop-condition: '((while_statement condition: (_) @site . (_) @_next) (#not-kind-of? @_next "payload"))'
  lone-if: '(if_statement condition: (_) @site . body: (_) @then .)'
  boolean: (boolean) @site
  number: '[(integer) (float)] @site'
  constant: (variable_declaration "const" . (identifier) @name (integer) @site .)
  string: '((string) @site (#not-match? @site "\\{"))'
  call: |
    (call_expression function: (_) @callee) @site
    (builtin_function (builtin_identifier) @callee) @site
  call-statement: |
    (block (expression_statement
      [(call_expression function: (_) @callee) (try_expression (call_expression function: (_) @callee))]) @site)
    (block (defer_statement (expression_statement (call_expression function: (_) @callee))) @site)
  store: |
    ((block (variable_declaration) @site) (#not-match? @site "^(const|var|comptime|_)\\b"))
  handler: (catch_expression (payload (identifier) @error)? (block) @site)
  clean-up: '[(defer_statement (block) @site) (errdefer_statement (block) @site)]'
  # Null will do only where the value could be null before.
  assigned: |
    ((block (variable_declaration . (_) . "=" . (if_expression) @site) @_store)
      (#not-match? @_store "^(const|var|comptime)\\b") (#match? @site "\\bnull$"))
  argument: '((call_expression (if_expression) @site) (#match? @site "\\bnull$"))'
  named-argument: |
    (call_expression (anonymous_struct_initializer (initializer_list (assignment_expression right: [(integer) (boolean) (string)]) @site)))
  collection: |
    ((struct_initializer (array_type) @_type (initializer_list [(integer) (string) (character)]) @site) (#match? @_type "^\\[_\\]"))
  alternative: |
    ((switch_expression (switch_case (field_expression) @site "=>") @_case (switch_case "else"))
      (#match? @_case "^[\\w. ]+,"))
  jump: '[(continue_expression "continue" @site .) (break_expression "break" @site .)]'
  block: |
    (for_statement body: (block_expression (block) @site))
    (else_clause (labeled_statement (block) @site))

operators:
  - name: slice
    query: '(index_expression index: (range_expression left: (_) @site))'
    replacement: "0"

  - name: null-coalescing
    query: '(binary_expression left: (_) @left operator: "orelse" right: (_) @right) @site'
    replacement: (if (false) ${left}.? else ${right})

  - name: return-value
    query: '((return_expression (_) @site) (#not-kind-of? @site "boolean" "error_type"))'
    replacement: (if (true) ${default} else ${site})

  - name: error-ignored
    query: (expression_statement (try_expression (_) @operand) @site)
    replacement: ${operand} catch {}

  - name: arm-removal
    query: (switch_expression (switch_case (block) @site .) (switch_case "else"))
    replacement: ${empty_block}

  - name: body-removal
    query: '((function_declaration type: (_) @_type body: (block "{" @site (_))) (#match? @_type "void$"))'
    replacement: "{ if (true) return;"

  - name: range-boundary
    query: '(for_statement (range_expression right: (_) @site))'
    replacement: (${site}) -| 1

  - name: exception-dropped
    query: '(if_statement body: [(return_expression (error_type)) (builtin_function)] @site)'
    if: {site: '\A(return|@panic)\b'}
    replacement: (if (false) ${site})
