negation: not (
double_negation: not not (
is_indented: true
unrenamed: '^(_|__.*)$'
keywords: '[(,](?:\s|#.*|\.\.\. )*+([\w\x80-\xff]+)\s*=(?!=)'
# A private name that is anything but called, or is called with `**`.
escapes: |-
  (?x) \b (_[\w\x80-\xff]++)
  (?! (\( (?: "(?:\\.|[^"\\])*" | '(?:\\.|[^'\\])*' | \#.* | [^()*"'\#] | \*(?!\*) | (?2) )*+ \)) )
builds:
  - build: 'python -m py_compile "$SABOT_FILE"'

rules:
  - query: |
      (identifier) @name
      [(function_definition) (lambda)] @function
      [(list_comprehension) (set_comprehension) (dictionary_comprehension) (generator_expression)] @scope
      (class_definition) @members
      (function_definition name: (_) @callable @outer @fixed)
      (function_definition return_type: (_) @outer)
      (class_definition name: (_) @outer @fixed)
      (default_parameter value: (_) @outer)
      (typed_default_parameter type: (_) @outer)
      (typed_default_parameter value: (_) @outer)
      (typed_parameter type: (_) @outer)
      (_ body: (_) . (for_in_clause right: (_) @outer))
      ((_ body: (_) . (comment)+ . (for_in_clause)) @doubt)

      [(assignment left: (_) @local) (augmented_assignment left: (_) @local)
       (for_statement left: (_) @local) (for_in_clause left: (_) @local)]
      (as_pattern_target) @local
      (named_expression name: (_) @hoisted)
      [(attribute) (subscript)] @use
      [(parameters (identifier) @named) (lambda_parameters (identifier) @fixed)
       (typed_parameter (identifier) @named) (default_parameter name: (_) @named)
       (typed_default_parameter name: (_) @named)]
      [(parameters [(list_splat_pattern) (dictionary_splat_pattern)] @parameter)
       (lambda_parameters [(list_splat_pattern) (dictionary_splat_pattern)] @parameter)
       (typed_parameter [(list_splat_pattern) (dictionary_splat_pattern)] @parameter)]
      (parameters (identifier) @parameter (positional_separator))
      (parameters (typed_parameter (identifier) @parameter) (positional_separator))
      (global_statement) @fixed

      (lambda_parameters) @sealed
      ((function_definition name: (_) @sealed) (#not-match? @sealed "^_(?!_.*__$)"))
      ((decorated_definition (decorator) @_decorator (function_definition parameters: (_) @sealed))
        (#not-match? @_decorator "^@(static|class)method$"))
      (class_definition superclasses: (_) body: (_ (function_definition parameters: (_) @sealed)))
      (class_definition superclasses: (_)
        body: (_ (decorated_definition (function_definition parameters: (_) @sealed))))

      (attribute attribute: (_) @other)
      (keyword_argument name: (_) @other)
      [(nonlocal_statement) (import_statement) (import_from_statement) (case_pattern)
       (type_alias_statement) (member_type) (interpolation "=") (format_expression "=")] @doubt
      (_ type_parameters: (_) @doubt)
      ((string (string_start) @_start) @doubt (#match? @_start "[tT]"))
      ((identifier) @dynamic
        (#any-of? @dynamic "locals" "eval" "exec" "query" "_getframe" "currentframe" "f_locals"))
      ((call) @dynamic (#any-of? @dynamic "vars()" "dir()"))

      [(if_statement condition: (_) @test) (elif_clause condition: (_) @test)]
      ([(if_statement condition: (_) @condition consequence: (_) @then !alternative)
        (if_statement condition: (_) @condition consequence: (_) @then . (else_clause body: (_) @else))
        (if_statement (elif_clause condition: (_) @condition consequence: (_) @then) . (else_clause body: (_) @else))]
        (#not-match? @then "\\b(global|nonlocal)\\b")
        (#not-match? @else "\\b(global|nonlocal)\\b"))
      (block (_) @statement)
