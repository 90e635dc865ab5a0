language: typescript
short_name: ts
extends: [shared/ecmascript]
extensions: [ts, mts, cts]

# This null has every type.
words: {"null": undefined!}

shapes:
  sum: |
    ((binary_expression operator: "+" @site) @_sum (#not-match? @_sum "[\"'`]"))

skip:
  - |
    [(type_annotation) (type_alias_declaration) (interface_declaration) (type_arguments)
     (type_parameters) (literal_type) (ambient_declaration)] @skip

# The compiler works out the values of an enum.
never_switched:
  - |
    (enum_body) @within
    ((non_null_expression (_) @site) (#match? @site "\\?\\.|[\\w\\]]$"))
    ((public_field_definition value: (_) @site)
      (#kind-of? @site "arrow_function" "function_expression" "class"))
