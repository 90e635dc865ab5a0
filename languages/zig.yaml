language: zig
extensions: [zig]
comment: //
compile_error: '\d+ compilation errors?|^\S+\.zig:\d+:\d+: error: '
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
words: {always: "true or (${site})", never: "false and (${site})", nothing: "if (false) { ${site} }",
        empty_block: "{ if (false) ${site} }", below_zero: ~, first: "${site.2}", second: "${site.3}",
        equal: "std.mem.eql(u8, &${second}, &${site.4})"}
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
  handler: (catch_expression (block) @site)
  jump: '[(continue_expression "continue" @site .) (break_expression "break" @site .)]'
  block: '(for_statement body: (block_expression (block) @site))'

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
