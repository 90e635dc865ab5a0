language: csharp
short_name: cs
grammar: c_sharp
extensions: [cs]
comment: //
has_preprocessor: true
version: dotnet --version
toolchains:
  - file: "*.{sln,slnx,csproj}"
    build: dotnet build --nologo -v q -p:TreatWarningsAsErrors=false -p:UseSharedCompilation=false
    test: dotnet test --nologo --no-build
env: {DOTNET_CLI_HOME: $SABOT_SCRATCH, DOTNET_CLI_TELEMETRY_OPTOUT: "1", DOTNET_NOLOGO: "1"}

tests: ["**/{Test,Tests,*.Test,*.Tests,*.UnitTests}", "**/*{Test,Tests}.cs"]
not_sources: ["**/{bin,obj,Migrations}", "**/{*.g,*.g.i,*.Designer,AssemblyInfo}.cs"]

skip:
  - '[(attribute_list) (constant_pattern) (array_rank_specifier)] @skip'

words: {rethrow: "{ throw; }", equal: "${first}.SequenceEqual(${second})"}
defaults:
  '^(void|Task|ValueTask)$|^IEnumera': ~
  '.': default

shapes:
  definition: |
    (method_declaration returns: (_) @type name: (_) @name) @definition
    (local_function_statement type: (_) @type name: (_) @name) @definition
    (property_declaration type: (_) @type name: (_) @name) @definition
    [(class_declaration name: (_) @name) (struct_declaration name: (_) @name)
     (record_declaration name: (_) @name) (constructor_declaration name: (_) @name)
     (lambda_expression)] @definition
  binary: '(binary_expression operator: _ @site)'
  sum: |
    ((binary_expression operator: "+" @site) @_sum (#not-match? @_sum "\""))
  unary: '(prefix_unary_expression ["-" "+" "~"] @site)'
  negation: (prefix_unary_expression "!" (_) @operand) @site
  increment: '[(prefix_unary_expression ["++" "--"] @site) (postfix_unary_expression ["++" "--"] @site)]'
  compound: '(assignment_expression operator: _ @site)'
  coalesce: '(binary_expression operator: "??" right: (_) @right) @site'
  condition: |
    ([(if_statement condition: (_) @site) (conditional_expression condition: (_) @site)]
      (#not-match? @site "\\bout\\b|\\bis \\w+ \\w"))
  loop-condition: |
    [(while_statement condition: (_) @site) (do_statement condition: (_) @site)
     (for_statement condition: (_) @site)]
  lone-if: |
    ((if_statement condition: (_) @site consequence: (_) @then !alternative)
      (#not-match? @site "\\bout\\b|\\bis (not )?\\w+ \\w"))
  boolean: (boolean_literal) @site
  number: '[(integer_literal) (real_literal)] @site'
  constant: '(field_declaration (variable_declaration (variable_declarator name: (_) @name (integer_literal) @site)))'
  string: '[(string_literal) (verbatim_string_literal) (interpolated_string_expression)] @site'
  collection: |
    (object_creation_expression (initializer_expression) @site)
    (array_creation_expression (initializer_expression) @site)
    (collection_expression) @site
  regex: |
    ((object_creation_expression type: (_) @_type
       arguments: (argument_list . (argument [(string_literal) (verbatim_string_literal)] @site)))
      (#eq? @_type "Regex"))
  slice-bound: (range_expression (_) @site)
  call: '(invocation_expression function: (_) @callee arguments: (_) @arguments) @site'
  call-statement: |
    (expression_statement
      [(invocation_expression function: (_) @callee)
       (await_expression (invocation_expression function: (_) @callee))]) @site
  named-argument: '(argument name: (_)) @site'
  returned: '[(return_statement (_) @site) (arrow_expression_clause (_) @site)]'
  store: |
    (expression_statement [(postfix_unary_expression) (prefix_unary_expression)]) @site
    (expression_statement (assignment_expression operator: ["+=" "-=" "*=" "/=" "|=" "&="])) @site
    (expression_statement
      (assignment_expression left: [(member_access_expression) (element_access_expression)])) @site
  throw: '(if_statement consequence: [(throw_statement) @site (block (throw_statement) @site)] !alternative)'
  handler: '((catch_clause body: (_) @site) (#not-match? @site "\\b(return|throw)\\b"))'
  clean-up: (finally_clause (block) @site)
  jump: |
    (continue_statement "continue" @site)
    (if_statement consequence: [(break_statement "break" @site) (block (break_statement "break" @site))])
  arm: '((switch_section) @site (#not-match? @site "^default"))'
  await: (expression_statement (await_expression (_) @operand) @site)
  lock-block: (lock_statement (block) @body) @site
  body: |
    ((method_declaration returns: (_) @_type body: (block) @site) (#eq? @_type "void"))
  typed-body: '(method_declaration body: (block) @site)'
  block: |
    [(for_statement body: (block) @site) (foreach_statement body: (block) @site)
     (if_statement alternative: (block) @site)]
  either: '(or_pattern left: (_) @left right: (_) @right) @site'
  message: '(throw_statement (object_creation_expression arguments: (argument_list . (_) @site)))'

operators:
  - name: assignment-value
    query: '(assignment_expression operator: "=" right: [(identifier) (invocation_expression) (object_creation_expression)] @site)'
    replacement: default

  - name: argument-value
    query: (argument [(object_creation_expression) "this"] @site)
    replacement: default

  - name: optional-chaining
    query: (conditional_access_expression "?" @site)
    replacement: ""

  - name: arm-removal
    query: (switch_expression_arm) @site
    unless: {site: '^_'}
    replacement: ""
    separator: ","

  - name: method
    shape: call
    if: {callee: '\.(?<name>\w++)$'}
    at: name
    swap: {First: Last, Last: First, Trim: TrimStart, OrderBy: OrderByDescending}
