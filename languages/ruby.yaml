language: ruby
short_name: rb
extensions: [rb]
comment: "#"
check: ruby -c
encoding_declaration: '\A(?:#!.*\n)?[ \t]*#.*?coding[:=][ \t]*([-\w.]+)'
version: ruby --version; gem list --local
toolchains:
  - {file: Gemfile, has: {Gemfile: rspec}, test: bundle exec rspec --fail-fast}
  - {file: .rspec, test: rspec --fail-fast}
  - {file: Gemfile, has: {Rakefile: '(?i)test'}, test: bundle exec rake test}
  - {file: Rakefile, has: {Rakefile: '(?i)test'}, test: rake test}

tests: ["**/{spec,features}", "**/{test_*,*_test,*_spec}.rb"]
not_sources: ["{bin,config,db}", "**/version.rb"]

skip:
  - |
    ((call method: (_) @_m) @skip (#any-of? @_m "require" "require_relative" "autoload"))

words: {"null": nil, nothing: nil, empty_block: nil, rethrow: raise, continue: next,
        for_left_shift: ~}

shapes:
  definition: |
    [(method name: (_) @name) (singleton_method name: (_) @name) (class name: (_) @name)
     (module name: (_) @name)] @definition
  binary: '(binary operator: _ @site)'
  sum: '(binary operator: "+" @site)'
  unary: '(unary operator: ["-" "+" "~"] @site)'
  negation: '(unary operator: ["!" "not"] operand: (_) @operand) @site'
  compound: '(operator_assignment operator: _ @site)'
  condition: |
    [(if condition: (_) @site) (elsif condition: (_) @site) (unless condition: (_) @site)
     (if_modifier condition: (_) @site) (unless_modifier condition: (_) @site)
     (conditional condition: (_) @site)]
  loop-condition: '[(while condition: (_) @site) (while_modifier condition: (_) @site)]'
  lone-if: |
    (if condition: (_) @site consequence: (_) @then !alternative)
    (if_modifier body: (_) @then condition: (_) @site)
  assigned: '(assignment right: (_) @site)'
  boolean: '[(true) (false)] @site'
  number: '[(integer) (float)] @site'
  constant: '(assignment left: (constant) @name right: (_) @site)'
  string: (string) @site
  regex: (regex (string_content) @site)
  collection: '[(array) (hash)] @site'
  call: '(call receiver: (_)? @callee method: (_) @callee arguments: (_)? @arguments) @site'
  call-statement: |
    ([(body_statement (call receiver: (_)? @callee method: (_) @callee) @site)
      (block_body (call receiver: (_)? @callee method: (_) @callee) @site)
      (then (call receiver: (_)? @callee method: (_) @callee) @site)
      (begin (call receiver: (_)? @callee method: (_) @callee) @site)]
      (#not-match? @site "^(attr_|private|protected|include|extend)"))
  argument: '(call arguments: (argument_list [(identifier) (instance_variable) (call)] @site))'
  named-argument: '(argument_list [(pair) (splat_argument) (hash_splat_argument)] @site)'
  returned: (return (argument_list) @site)
  store: |
    (body_statement (operator_assignment) @site)
    (assignment left: [(instance_variable) (call) (element_reference)]) @site
  throw: '((call method: (_) @_m) @site (#any-of? @_m "raise" "fail"))'
  handler: '(rescue body: (then (_) @site))'
  clean-up: (ensure (_) @site)
  jump: '[(break "break" @site) (next "next" @site)]'
  body: '[(method body: (_) @site) (singleton_method body: (_) @site) (do_block body: (_) @site)]'
  block: '(if alternative: (else . (_) @from) @site)'
  message: |
    ((call method: (_) @_m arguments: (argument_list (string) @site)) (#any-of? @_m "raise" "fail"))

operators:
  - name: lock-removal
    shape: call
    if: {callee: '\.(?<name>synchronize)$'}
    at: name
    replacement: then

  - name: guard-removal
    query: '(unless_modifier body: (_) @then condition: (_) @site)'
    if: {then: '\A(return|raise|next)\b'}
    replacement: "true"

  - name: range-boundary
    query: '(range operator: _ @site)'
    swap: {"..": "...", "...": ".."}

  - name: optional-chaining
    query: '(call operator: "&." @site)'
    replacement: .

  - name: arm-removal
    query: '(when pattern: (_) @site)'
    replacement: Object.new

  - name: slice
    query: '(element_reference (range begin: (_) @site))'
    replacement: "0"
