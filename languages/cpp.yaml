language: cpp
short_name: c++
extends: [c]
extensions: [cc, cpp, cxx, hh, hpp, hxx, ipp]
# In a project that has C++ sources, these are read as C++.
shared_extensions: [h]

skip:
  - |
    [(template_parameter_list) (template_argument_list) (static_assert_declaration)
     (requires_clause) (noexcept) (user_defined_literal)] @skip
    (field_declaration declarator: (function_declarator) default_value: (_) @skip)

words: {always: "true", never: "false", "null": nullptr, rethrow: "{ throw; }",
        for_left_shift: ~, for_right_shift: ~}
without: []
defaults:
  '^(void|auto)$': ~
  '\*$': nullptr
  '^bool$': "false"
  '^(char|short|int|long|float|double|(un)?signed\b.*|long .*|(std::)?\w+_t)$': "0"
  '^std::(string|vector|optional|map|set|unordered_\w+|\w+_ptr)\b': "{}"

shapes:
  definition: |
    (function_definition type: (_)? @type declarator: (function_declarator declarator: (_) @name)) @definition
    (function_definition type: (_) @type
      declarator: (pointer_declarator "*" @type declarator: (function_declarator declarator: (_) @name))) @definition
    (function_definition declarator: (reference_declarator (function_declarator declarator: (_) @name))) @definition
    [(class_specifier name: (_) @name body: (_)) (struct_specifier name: (_) @name body: (_))
     (lambda_expression)] @definition
  sum: |
    ((binary_expression operator: "+" @site) @_sum (#not-match? @_sum "\""))
  condition: |
    (if_statement condition: (condition_clause value: (expression) @site))
    (conditional_expression condition: (_) @site)
  loop-condition: |
    (while_statement condition: (condition_clause value: (expression) @site))
    (do_statement condition: (parenthesized_expression (_) @site))
    (for_statement condition: (_) @site)
  lone-if: |
    (if_statement condition: (condition_clause value: (expression) @site) consequence: (_) @then !alternative)
  collection: '[(init_declarator value: (initializer_list) @site) (field_initializer (initializer_list) @site)]'
  throw: '(if_statement consequence: [(throw_statement) @site (compound_statement (throw_statement) @site)])'
  handler: '(catch_clause body: (_) @site)'
  block: |
    (for_statement body: (compound_statement) @site)
    (for_range_loop body: (compound_statement) @site)
    (else_clause (compound_statement) @site)
  regex: |
    ([(declaration type: (_) @_type declarator: (init_declarator value: (argument_list . (string_literal) @site)))
      (call_expression function: (_) @_type arguments: (argument_list . (string_literal) @site))]
      (#match? @_type "^(std::)?regex$"))
  message: '(throw_statement (call_expression arguments: (argument_list . (_) @site)))'

operators:
  - name: lock-removal
    query: '(declaration type: (_) @type) @site'
    if: {type: '\b(lock_guard|scoped_lock)\b'}
    replacement: ;

  # Other shifts are mostly streams.
  - name: bitwise-operator
    query: '(binary_expression left: [(identifier) (number_literal)] operator: ["<<" ">>"] @site right: (number_literal))'
    swap: {"<<": ">>", ">>": "<<"}

filters:
  - name: logging
    query: (expression_statement (binary_expression)) @site
    if: {site: '\A((std::)?(cerr|clog)|D?V?LOG\(\w+\))\s*<<'}

never_switched:
  - |
    ([(function_definition) (declaration) (field_declaration)] @within
      (#match? @within "(?i)\\A[^({=;]*const(expr|eval|init)"))
    ((if_statement condition: (_) @within) @_if (#match? @_if "\\Aif\\s+constexpr"))
    (declaration type: [(type_identifier) (qualified_identifier) (template_type) (placeholder_type_specifier) (decltype)]
      declarator: (init_declarator declarator: (identifier) value: (_) @site))
    (declaration type: (placeholder_type_specifier) declarator: (init_declarator value: (_) @site))
    (template_declaration (declaration) @within)
  # A macro may declare a guard, which must last to the end of the block.
  - '((expression_statement) @site (#match? @site "\\A[A-Z][A-Z_\\d]+\\s*[(;]"))'

separable: |
  (translation_unit [(preproc_include) (preproc_if) (preproc_ifdef)] @directive)
  (compound_statement (declaration
    type: [(primitive_type) (sized_type_specifier) (type_identifier)] declarator: (identifier) @unset))
  (compound_statement (declaration declarator: [(pointer_declarator declarator: (identifier) @unset)
    (pointer_declarator declarator: (pointer_declarator declarator: (identifier) @unset))]))
  ((function_definition type: (_) declarator: (_) @_name body: (compound_statement) @body) @_whole
    (#not-match? @_name "\\A[^(]*::") (#not-match? @_whole "\\A[^{]*\\b(auto|constexpr|inline)\\b"))
  ((function_definition declarator: (_) @_name body: (compound_statement) @body) @member
    (#match? @_name "\\A[^(<]*::") (#not-match? @member "\\A[^{]*\\b(auto|constexpr|inline)\\b"))
  ([(translation_unit (_ (storage_class_specifier) @static))
    (declaration_list (_ (storage_class_specifier) @static))
    (preproc_if (_ (storage_class_specifier) @static)) (preproc_ifdef (_ (storage_class_specifier) @static))
    (preproc_else (_ (storage_class_specifier) @static))]
    (#eq? @static "static"))
