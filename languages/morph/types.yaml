# TypeScript, with JSX or without.
builds:
  - {file: tsconfig.json, has: '"references"\s*:', build: npx --no-install tsc --build}
  - {file: tsconfig.json, build: npx --no-install tsc --noEmit}
  - {file: package.json, has: '"build"\s*:\s*"', build: npm run build}

rules:
  - query: |
      (type_identifier) @doubt @name
      [(function_type) (constructor_type) (call_signature) (construct_signature) (method_signature)
       (abstract_method_signature) (function_signature) (index_signature) (tuple_type) (enum_declaration)
       (nested_type_identifier) (ambient_declaration) (internal_module) (module)] @doubt
      (type_annotation) @use
      [(required_parameter value: (_) @use) (optional_parameter value: (_) @use)]
      (required_parameter [(accessibility_modifier) (override_modifier) (decorator) "readonly"] pattern: (_) @fixed)
      (optional_parameter [(accessibility_modifier) (override_modifier) (decorator) "readonly"] pattern: (_) @fixed)
      ((required_parameter pattern: (identifier) @fixed value: (_) @_value)
        (#match? @_value "=>|\\b(function|class)\\b"))
