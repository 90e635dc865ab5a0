language: typescript
short_name: ts
extends: [shared/ecmascript]
extensions: [ts, mts, cts]

# This null has every type.
words: {"null": undefined!}

skip:
  - |
    [(type_annotation) (type_alias_declaration) (interface_declaration) (type_arguments)
     (type_parameters) (literal_type) (ambient_declaration)] @skip
