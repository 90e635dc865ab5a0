with: [braces, jvm]
unrenamed: '^(_|it|field|`.*)$'
keywords: '[(,](?:\s|//.*|/\*[\s\S]*?\*/)*+`?([\w\x80-\xff]+)`?\s*=(?!=)'
# After a branch in braces, an operator would apply to the whole `if`.
unsure_sequel: '\A(?![ \t]*(?:[;,)}\r\n]|//|\z))|\A(?:\s|//.*)*+(?:[.?&|]|as\b)'

rules:
  - query: |
      (identifier) @name
      [(block) (lambda_literal) (for_statement) (when_expression) (catch_block)
       (function_declaration) (anonymous_function) (secondary_constructor) (setter)] @scope
      [(class_declaration) (object_declaration) (object_literal)] @members
      (for_statement "in" . (_) @outer)

      (property_declaration (variable_declaration (identifier) @local)) @after
      (when_subject (variable_declaration (identifier) @local)) @after
      (for_statement (variable_declaration (identifier) @local))
      (lambda_parameters (variable_declaration (identifier) @parameter))
      (catch_block (identifier) @parameter)
      (function_value_parameters (parameter (identifier) @named))
      (setter (identifier) @fixed)
      (class_parameter . (modifiers)? . (identifier) @fixed)
      (property_declaration (variable_declaration (identifier) @doubt) (property_delegate))
      (multi_variable_declaration) @doubt
      (do_while_statement condition: (_) @doubt)
      (do_while_statement (block (property_declaration (variable_declaration) @doubt)))

      (secondary_constructor (function_value_parameters) @sealed)
      (class_declaration "interface" (class_body (function_declaration (function_value_parameters) @sealed)))
      ((function_declaration (modifiers) @sealed)
        (#match? @sealed "@(?!Suppress|Jvm)|\\b(open|override|abstract|actual|expect|external)\\b"))
      (parameter_modifiers (annotation) @sealed)

      (navigation_expression (identifier) @other .)
      (value_argument (identifier) @other . "=")
      (function_type_parameters (parameter (identifier) @other))
      (return_expression label: (_) @other)
      [(this_expression) (super_expression)] @other
      (function_declaration name: (_) @outer @doubt)
      (class_declaration name: (_) @doubt)
      (call_expression . (identifier) @doubt)
      (call_expression . (navigation_expression (identifier) @doubt .))
      (infix_expression (_) . (identifier) @doubt . (_))
      (labeled_expression (identifier) @doubt)
      [(callable_reference) (user_type) (annotation)] @doubt

      (if_expression condition: (_) @test)
      ((if_expression condition: (_) @condition (_) @then "else" (_) @else)
        (#not-kind-of? @else "if_expression"))
      (block (_) @statement)
  # The grammar sees no name in "$name".
  - query: (string_literal) @site
    find: '(*UTF)\\.(*SKIP)(*FAIL)|\$(?<name>[\p{L}_][\p{L}\p{Nd}_]*)'
  - query: (multiline_string_literal) @site
    find: '(*UTF)\$(?<name>[\p{L}_][\p{L}\p{Nd}_]*)'
  - query: '[(identifier) (string_literal) (multiline_string_literal)] @site'
    find: '(?:\A|\$)`(?<doubt>(?<name>[^`]+))`'
