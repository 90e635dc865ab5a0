language: rust
short_name: rs
extensions: [rs]
comment: //
version: rustc --version
runner: cargo
tells_lines: '\bline!|\bLocation::|\bBacktrace::'
tells_time: '::now\(\)|\.elapsed\(\)'
toolchains:
  - file: Cargo.toml
    has: {Cargo.toml: '(?m)^\[workspace\b'}
    build: &build cargo test -q --workspace --no-run --target-dir "$SABOT_SCRATCH/target"
    test: &test cargo test -q --workspace --target-dir "$SABOT_SCRATCH/target"
  - {file: Cargo.toml, nearest: true, build: *build, test: *test}
env: {CARGO_BUILD_RUSTFLAGS: --cap-lints=allow, CARGO_BUILD_RUSTDOCFLAGS: --cap-lints=allow,
      CARGO_TARGET_DIR: $SABOT_SCRATCH/target}

tests: ["**/{test,tests,*_test,*_tests}.rs"]
not_sources: ["target", "**/{examples,benches,fuzz}", "**/build.rs"]

skip:
  - |
    [(attribute_item) (inner_attribute_item) (array_type) (type_arguments) (macro_definition)
     (extern_modifier)] @skip
    ((attribute_item) @_a . (attribute_item)* . [(mod_item) (function_item) (impl_item)] @skip
      (#match? @_a "^#\\[(cfg\\((all\\()?test\\b|(\\w+::)?test\\b|bench\\b)"))
    (field_expression field: (integer_literal) @skip)
    (array_expression length: (_) @skip)
    (match_pattern [(integer_literal) (boolean_literal)] @skip)
    (tuple_pattern [(integer_literal) (boolean_literal)] @skip)
    (token_tree "." . (integer_literal) @skip)

words: {"null": None, below_zero: ~}
defaults:
  '^bool$': "false"
  '^([ui](\d+|size))$': "0"
  '^f(32|64)$': "0.0"
  '^String$': String::new()
  '^&(''\w+ )?str$': '""'
  '^Option<': None
  '^Vec<': Vec::new()
  '^(\w+::)*Result(<\(\)(,.*)?>)?$': Ok(())
  '^(\w+::)*Result<(bool|char|[uif]\d+|[ui]size|String|Option<|Vec<|(Hash|BTree)(Map|Set)<|PathBuf)':
    Ok(Default::default())
  '^(\w+::)*((Hash|BTree)(Map|Set)<|VecDeque<|BinaryHeap<|(PathBuf|OsString|Duration|char)$)': &default
    Default::default()
  '^(&(''\w+ )?(mut )?|Box<|Cow<(''\w+, ?)?)(str\b|\[[^;]*\]>?$)': *default
  '^\(((bool|[uif]\d+|[ui]size|String|&(''\w+ )?str|(Option|Vec)<[^,]*>),?\s*)+\)$': *default
  '^((std|core)::)?(cmp::)?Ordering$': ${type}::Equal
  '^impl (DoubleEnded|ExactSize)?Iterator<': "::core::iter::empty()"

shapes:
  definition: |
    (function_item name: (_) @name return_type: (_)? @type) @definition
    [(impl_item type: (_) @name) (mod_item name: (_) @name) (trait_item name: (_) @name)
     (closure_expression) (async_block)] @definition
  binary: '(binary_expression operator: _ @site)'
  sum: |
    ((binary_expression operator: "+" @site right: (_) @_right) (#not-match? @_right "^[&\"]"))
  unary: (unary_expression "-" @site)
  negation: (unary_expression "!" (_) @operand) @site
  compound: '(compound_assignment_expr operator: _ @site)'
  condition: |
    ([(if_expression condition: (_) @site) (match_pattern condition: (_) @site)]
      (#not-kind-of? @site "let_condition" "let_chain"))
  loop-condition: |
    ((while_expression condition: (_) @site) (#not-kind-of? @site "let_condition" "let_chain"))
  lone-if: |
    ((if_expression condition: (_) @site consequence: (_) @then !alternative)
      (#not-kind-of? @site "let_condition" "let_chain"))
  assertion: |
    ((expression_statement (macro_invocation macro: (_) @_m)) @site (#match? @_m "^(assert|ensure)"))
  assigned: '((assignment_expression right: (_) @site) (#match? @site "^Some\\("))'
  boolean: (boolean_literal) @site
  number: '[(integer_literal) (float_literal)] @site'
  constant: '(const_item name: (_) @name value: (_) @site)'
  slice-bound: (index_expression (range_expression (_) @site))
  call: |
    (call_expression function: (_) @callee arguments: (_) @arguments) @site
    (macro_invocation macro: (_) @callee (token_tree) @arguments) @site
  call-statement: |
    (expression_statement
      [(call_expression function: (_) @callee) (macro_invocation macro: (_) @callee)
       (try_expression (call_expression function: (_) @callee))]) @site
  argument: '((arguments (call_expression) @site) (#match? @site "^Some\\("))'
  returned: (return_expression (_) @site)
  store: |
    (expression_statement (compound_assignment_expr)) @site
    (expression_statement
      (assignment_expression left: [(field_expression) (index_expression) (unary_expression)])) @site
  jump: |
    (continue_expression "continue" @site)
    (if_expression consequence: (block (expression_statement (break_expression "break" @site .))))
  arm: |
    ((match_block (match_arm) @site (match_arm pattern: (_) @_last) .) (#eq? @_last "_"))
  body: '(function_item !return_type body: (_) @site)'
  block: '(for_expression body: (_) @site)'
  either: (or_pattern (_) @left (_) @right) @site

operators:
  - name: certificate-check
    shape: call
    if: {callee: '\b(Client|TlsConnector)::builder$'}
    replacement: ${site}.danger_accept_invalid_certs(true)

  - name: lock-removal
    query: '(let_declaration pattern: (identifier) @guard value: (_) @value) @site'
    if: {guard: '^_', value: '\.(lock|read|write)\(\)'}
    replacement: ""

  - name: await-removal
    query: (expression_statement (await_expression (_) @operand) @site)
    replacement: drop(${operand})

  - name: string
    query: '[(arguments (string_literal) @site) (const_item (string_literal) @site) (binary_expression (string_literal) @site) (match_arm value: (string_literal) @site) (let_declaration (string_literal) @site) (field_expression (string_literal) @site)]'
    if: {site: '^"'}
    replacement: '""'
    swap: {'""': '"sabot"'}

  - name: collection
    query: '((macro_invocation macro: (_) @_m (token_tree) @arguments) @site (#eq? @_m "vec"))'
    unless: {arguments: '^.\s*.$'}
    replacement: "{ let mut v = ${site}; v.clear(); v }"

  - name: range-boundary
    query: |
      (range_expression (_) [".." "..="] @site (_))
    swap: {"..": "..=", "..=": ".."}

  - name: null-coalescing
    shape: call
    if: {callee: '\.unwrap_or$'}
    replacement: (${first})

  - name: error-ignored
    query: (expression_statement (try_expression (_) @operand) @site)
    replacement: let _ = ${operand}

  - name: body-removal
    query: '(function_item return_type: (_) body: (block) @site)'
    replacement: "{ ${default} }"

  - name: body-removal
    query: |
      (_ ((attribute_item) @_derive (#match? @_derive "derive.*\\bDefault\\b"))
        . [(struct_item name: (_) @_name) (enum_item name: (_) @_name)]
        (impl_item type: (_) @_own
          body: (_ (function_item return_type: (type_identifier) @_self body: (block) @site)))
        (#eq? @_own @_name) (#eq? @_self "Self"))
    replacement: "{ Default::default() }"

filters:
  - name: representation
    query: '((impl_item trait: (_) @_trait) @site (#match? @_trait "\\bDebug$"))'
  - name: wording
    shape: definition
    at: definition
    if: {name: '^expecting$'}
  - name: formality
    operators: [error-ignored]
    query: (try_expression) @site
    if: {site: '\A(write(ln)?!\((f|fmt|formatter),|(f|fmt|formatter)\.(write_\w+|pad)\()'}
  - name: out-of-memory
    query: '(if_expression consequence: (_) @then) @site'
    if: {then: '\A\{\s*[\w:]*handle_alloc_error'}

switches:
  forms:
    - query: (expression_statement) @site
      atom: '\A;?\z'
      each: &if 'if sabot_agent::on(${number}, option_env!("sabot_on(${number})")) { ${mutant} } else '
      middle: "{ "
      close: " }"
    - query: (block) @site
      open: "{ "
      each: *if
      close: " }"
    # Only values: a place would be moved out of.
    - query: |
        [(binary_expression) (call_expression) (type_cast_expression) (boolean_literal)
         (integer_literal) (float_literal) (string_literal)] @site
        (unary_expression ["-" "!"]) @site
        [(if_expression condition: [(identifier) (field_expression)] @site)
         (while_expression condition: [(identifier) (field_expression)] @site)]
        (let_declaration value: [(if_expression) (match_expression) (macro_invocation)] @site)
      atom: '\A(\w[\w.]*|"\w*")\z'
      open: (
      each: *if
      middle: "{ "
      close: " })"
  never: |
    [(const_item) (static_item) (const_block) (enum_variant) (token_tree) (attribute_item)] @within
    (function_item (function_modifiers "const")) @within
    (match_pattern . (_) @within)
    [(let_declaration pattern: (_) @within) (let_condition pattern: (_) @within)]
    (field_expression value: (call_expression) @site)
    ([(unary_expression (_) @site) (type_cast_expression value: (_) @site)
      (parenthesized_expression (_) @site) (field_expression value: (_) @site)]
      (#kind-of? @site "integer_literal" "float_literal"))
    (block (label)) @site
  statement: '[(function_item) (block) (expression_statement) (let_declaration)] @site'
  loop:
    query: |
      [(for_expression body: (_) @site) (while_expression body: (_) @site)
       (loop_expression body: (_) @site)]
    open: "{ sabot_agent::on(0, None); "
    close: " }"
  texts:
    string_literal:
      parts: [string_content, escape_sequence]
      line_breaks: {'(?<!\\)((?:\\\\)*)\K\\\r?\n\s*': "", '\r?\n': '\n'}
  untyped: |-
    (?x) \A\(? (None | (Ok|Err)\(.* | [\w:]*::(default|new|empty)\(\) | (&|vec!)?\[\] | -?[\d._]+
    | .*\.(collect|parse|into|sum)\(\)) \)?\z
  # Their types come from how they are used.
  mentions: |
    (let_declaration pattern: (identifier) @local !type !value)
    ((let_declaration pattern: (identifier) @local !type value: (_) @_value)
      (#match? @_value "\\A(?!String::)(\\w+::)+(new\\(\\)|default\\(\\)|with_capacity\\()|\\ANone\\z|\\Avec!\\[\\]|\\A-?[\\d._]+\\z|\\.(collect|parse|into|sum)\\(\\)"))
