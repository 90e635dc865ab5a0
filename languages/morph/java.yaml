with: [braces, jvm]

rules:
  - query: |
      (identifier) @name
      (type_identifier) @doubt @name
      [(block) (constructor_body) (switch_block) (for_statement) (enhanced_for_statement)
       (catch_clause) (try_with_resources_statement) (lambda_expression) (method_declaration)
       (constructor_declaration) (record_declaration) (class_body)] @scope
      [(enum_body) (interface_body)] @scope @opaque
      (class_declaration [(superclass) (super_interfaces)] body: (_) @opaque)
      (record_declaration (super_interfaces) body: (_) @opaque)
      ((object_creation_expression type: (_) @_type (class_body) @opaque)
        (#not-match? @_type "^(Object|Runnable|Callable|Comparator|Iterable|Iterator|Supplier)\\b"))
      (enhanced_for_statement value: (_) @outer)
      (try_with_resources_statement [(catch_clause) (finally_clause)] @outer)

      (local_variable_declaration (variable_declarator name: (_) @local @after))
      (resource name: (_) @local @after)
      (enhanced_for_statement name: (_) @local)
      (catch_formal_parameter name: (_) @parameter)
      (lambda_expression parameters: [(identifier) (inferred_parameters)] @parameter)
      (formal_parameter name: (_) @named)
      (spread_parameter (variable_declarator name: (_) @named))
      (field_declaration (variable_declarator name: (_) @fixed))

      (record_declaration parameters: (_) @sealed)
      (record_declaration body: (_ (constructor_declaration parameters: (_) @sealed)))
      (method_declaration parameters: (_) @sealed !body)
      ((modifiers [(annotation) (marker_annotation)] @sealed)
        (#not-match? @sealed "^@(Override|Deprecated|SuppressWarnings|SafeVarargs|Nullable|No[nt][nN]ull)\\b"))
      ((class_declaration (modifiers) @_modifiers body: (_ (constructor_declaration parameters: (_) @sealed)))
        (#match? @_modifiers "@(?!Deprecated|SuppressWarnings)"))

      (field_access field: (_) @other)
      (method_invocation name: (_) @other)
      (method_reference "::" (identifier) @other)
      (method_declaration name: (_) @other)
      (element_value_pair key: (_) @other)
      (labeled_statement (identifier) @other)
      [(break_statement) (continue_statement)] @other
      [(class_declaration name: (_) @doubt) (record_declaration name: (_) @doubt)
       (enum_declaration name: (_) @doubt) (interface_declaration name: (_) @doubt)
       (annotation name: (_) @doubt) (marker_annotation name: (_) @doubt)]
      (switch_label (identifier) @doubt)
      (instanceof_expression name: (_) @doubt)
      [(type_pattern) (record_pattern)] @doubt

      (if_statement condition: (_ (_) @test))
      (if_statement condition: (_ (_) @condition) consequence: (_) @then alternative: (_) @else)
      (if_statement condition: (_ (_) @condition) consequence: (_) @then !alternative)
      (block (_) @statement)
