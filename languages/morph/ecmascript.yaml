# The compiled form of JSX uses some of these.
unrenamed: '^(_|__.*|arguments|require|React|Fragment|h|jsx)$'
# A type checker follows a literal through no `!`.
unsure_condition: '\A(true|false)\z'
# What speaks of a line would speak of another.
directive: '@ts-(ignore|expect-error)'

rules:
  - query: |
      (identifier) @name
      [(shorthand_property_identifier) (shorthand_property_identifier_pattern)] @shorthand
      [(function_declaration) (function_expression) (generator_function_declaration)
       (generator_function) (arrow_function) (method_definition) (class_static_block)] @function
      [(statement_block) (switch_body) (for_statement) (for_in_statement) (catch_clause)] @scope
      (method_definition name: (computed_property_name) @outer)

      (lexical_declaration (variable_declarator name: (_) @local))
      (variable_declaration (variable_declarator name: (_) @hoisted))
      (for_in_statement kind: ["let" "const"] left: (_) @local)
      (for_in_statement kind: "var" left: (_) @hoisted)
      (formal_parameters) @parameter
      [(arrow_function parameter: (_) @parameter) (catch_clause parameter: (_) @parameter)]
      [(assignment_pattern right: (_) @use) (object_assignment_pattern right: (_) @use)]
      (computed_property_name) @use

      [(function_declaration name: (_) @doubt) (function_expression name: (_) @doubt)
       (generator_function_declaration name: (_) @doubt) (generator_function name: (_) @doubt)
       (class_declaration name: (_) @doubt) (class name: (_) @doubt)]
      (decorator) @doubt
      ((identifier) @dynamic (#eq? @dynamic "eval"))
      (with_statement) @dynamic @doubt

      (if_statement condition: (_ . (_) @test .))
      ([(if_statement condition: (_ . (_) @condition .) consequence: (_) @then (else_clause (_) @else))
        (if_statement condition: (_ . (_) @condition .) consequence: (_) @then !alternative)]
        (#not-kind-of? @then "function_declaration") (#not-kind-of? @else "function_declaration"))
      (statement_block (_) @statement)
  # A function or a class takes the name of the variable that it is first put into.
  - query: |
      ([(variable_declarator name: (identifier) @doubt value: (_) @_value)
        (assignment_expression left: (identifier) @doubt right: (_) @_value)
        (augmented_assignment_expression left: (identifier) @doubt right: (_) @_value)
        (assignment_pattern left: (identifier) @doubt right: (_) @_value)
        (object_assignment_pattern left: (_) @doubt right: (_) @_value)]
        (#match? @_value "=>|\\b(function|class)\\b")
        (#not-kind-of? @_value "call_expression" "new_expression" "await_expression" "object" "array"))
