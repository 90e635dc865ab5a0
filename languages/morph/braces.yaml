# What `sabot morph` writes in all languages but Python. docs/architecture.md explains the captures.
negation: "!("
double_negation: "!(!("
unrenamed: '^(_|__.*)$'
