language: lua
extensions: [lua]
comment: "--"
check: luac -p
version: lua -v
toolchains:
  - {file: "{.busted,*.rockspec}", test: busted --no-keep-going}

tests: ["**/spec", "**/{test,tests,test_*,*_test,*_spec}.lua"]
not_sources: ["lua_modules"]

skip:
  - '((function_call name: (_) @_f) @skip (#eq? @_f "require"))'

words: {"null": nil, nothing: do end, empty_block: do end, unequal: "~=", for_xor: "*"}
without: [constant-time-comparison, stream]

shapes:
  definition: '(function_declaration name: (_) @name) @definition'
  binary: '(binary_expression operator: _ @site)'
  sum: '(binary_expression operator: "+" @site)'
  unary: '(unary_expression operator: ["-" "~"] @site)'
  negation: '(unary_expression operator: "not" operand: (_) @operand) @site'
  condition: |
    [(if_statement condition: (_) @site) (elseif_statement condition: (_) @site)
     (repeat_statement condition: (_) @site)]
  loop-condition: '(while_statement condition: (_) @site)'
  lone-if: '(if_statement condition: (_) @site consequence: (_) @then !alternative)'
  assigned: (assignment_statement (expression_list (_) @site))
  boolean: '[(true) (false)] @site'
  number: (number) @site
  constant: (assignment_statement (variable_list . (identifier) @name .) (expression_list (number) @site))
  string: (string) @site
  collection: (table_constructor) @site
  call: '(function_call name: (_) @callee arguments: (_) @arguments) @site'
  call-statement: '[(block (function_call name: (_) @callee) @site) (chunk (function_call name: (_) @callee) @site)]'
  argument: '(arguments [(identifier) (dot_index_expression) (function_call)] @site)'
  returned: (return_statement (expression_list) @site)
  store: |
    (block (assignment_statement) @site)
    ((return_statement) @site (#eq? @site "return"))
  body: |
    ([(function_declaration body: (_) @site) (function_definition body: (_) @site)]
      (#not-match? @site "^return\\b"))
  block: '[(for_statement body: (_) @site) (else_statement body: (_) @site)]'
  named-argument: '(arguments (table_constructor (field name: (_)) @site))'

operators:
  - name: range-boundary
    query: '(for_numeric_clause end: (_) @site)'
    replacement: (${site}) - 1

  - name: loop-control
    query: (break_statement) @site
    replacement: do end

  - name: regex
    shape: call
    if: {callee: ':(match|gmatch|find|gsub)$', arguments.1: '\A["'']'}
    at: arguments.1
    find: '\[(?:%.|[^\]%])*+\](*SKIP)(*F)|%[^adsw](*SKIP)(*F)|(?<=%)[adsw]|[$^+*]'
    swap: {"^": "", "$": "", "+": "", "*": "", a: A, d: D, s: S, w: W}

  - name: slice
    shape: call
    if: {callee: '(?<from>:sub)$'}
    replacement: ""
