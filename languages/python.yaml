language: python
short_name: py
extensions: [py]
comment: "#"
encoding_declaration: '\A(?:[ \t\f]*(?:#.*)?\r?\n)??[ \t\f]*#.*?coding[:=][ \t]*([-\w.]+)'
other_encoding: ~
# The runners ask Python's own compiler about each mutant.
is_always_compiled: true
toolchains:
  - file: "{pyproject.toml,setup.py,setup.cfg,pytest.ini,.pytest.ini,pytest.toml,tox.ini,manage.py}"

tests:
  - "testing"
  - "**/{test_*,*_test,*_tests,test,tests,conftest}.py"
not_sources:
  - "**/{migrations,site-packages}"
  - "**/{setup,noxfile,fabfile,versioneer,_version,*_pb2,*_pb2_grpc}.py"
  - "{manage,tasks,dodo}.py"

# Docstrings, a package's metadata, annotations, and the other forms that only a type checker reads.
skip:
  - |
    ((assignment left: [(identifier) @_name (attribute attribute: (identifier) @_name)]) @skip
      (#eq? @_name "__doc__"))
    ((module (expression_statement [(assignment left: (identifier) @_name)
                                  (augmented_assignment left: (identifier) @_name)]) @skip)
      (#match? @_name "^__(all|version\\w*|(author|maintainer)(s|_email)?|email|contact|credits|copyright|license|title|summary|description|status|date|ur[il]|docformat)__$"))
    (expression_statement . [(string) (concatenated_string) (ellipsis)] .) @skip
    (type) @skip
    (type_alias_statement) @skip
    ((assignment type: (type) @_type) @skip (#match? @_type "TypeAlias$"))
    ((assignment right: (call function: (_) @_f)) @skip
      (#match? @_f "^(\\w+\\.)?(TypeVar|TypeVarTuple|ParamSpec|NewType)$"))
    ((subscript value: (_) @_t) @skip
      (#match? @_t "^((t|typing)\\.)?(Literal|Union|Optional|Callable|Tuple|Dict|List|Type|Annotated)$"))
    ((call function: (_) @_f arguments: (argument_list . (_) @skip))
      (#match? @_f "^((t|typing)\\.)?cast$"))
    ((if_statement condition: (_) @_c @skip consequence: (block) @skip)
      (#match? @_c "^(\\w+\\.)?TYPE_CHECKING$"))
    ((decorated_definition (decorator) @_d) @skip (#match? @_d "^@(\\w+\\.)?overload$"))

bodies:
  - query: "(function_definition body: (block) @body)"
    head: '\A(?i:[ru]?)["'']'
    shows: yield
test_pieces:
  # A decorator or a default value runs when the file is loaded.
  query: |
    (decorated_definition (function_definition name: (_) @name body: (_) @test))
    (module (function_definition name: (_) @name parameters: (_) @_p) @test (#not-match? @_p "="))
    (block (function_definition name: (_) @name parameters: (_) @_p) @test (#not-match? @_p "="))
  use: '(?<!def )\b\w+'

words: {always: "True", never: "False", "null": None, nothing: pass, empty_block: pass,
        rethrow: raise, not_in: not in, is_not: is not, plus: +, for_remainder: //}
# Its methods of these names mean other things.
without: [stream]

shapes:
  definition: |
    (function_definition name: (identifier) @name) @definition
    (class_definition name: (identifier) @name) @definition
  binary: |
    (comparison_operator operators: _ @site)
    (boolean_operator operator: _ @site)
    (binary_operator operator: _ @site)
  sum: '(binary_operator operator: "+" @site)'
  unary: '(unary_operator operator: _ @site)'
  negation: '(not_operator argument: (_) @operand) @site'
  compound: '(augmented_assignment operator: _ @site)'
  condition: |
    (if_statement condition: (_) @site)
    (elif_clause condition: (_) @site)
    (if_clause (expression) @site)
    (conditional_expression "if" . (expression) @site)
  loop-condition: '(while_statement condition: (_) @site)'
  lone-if: '(if_statement condition: (_) @site consequence: (block) @then !alternative)'
  assertion: (assert_statement) @site
  boolean: '[(true) (false)] @site'
  number: '[(integer) (float)] @site'
  constant: '(module (expression_statement (assignment left: (identifier) @name right: (_) @site)))'
  slice-bound: (slice (expression) @site)
  call: '(call function: (_) @callee arguments: (_) @arguments) @site'
  call-statement: |
    (expression_statement . (call function: (_) @callee) .) @site
    (expression_statement . (await (_) @callee) .) @site
  argument: |
    ((call arguments: (argument_list (expression) @site))
      (#not-kind-of? @site "string" "concatenated_string" "list_splat"))
  named-argument: |
    (call arguments: (argument_list [(keyword_argument) (list_splat) (dictionary_splat)] @site))
  returned: |
    (return_statement [(expression) (expression_list)] @site)
    (yield "yield" . [(expression) (expression_list)] @site)
    (lambda body: (_) @site)
  store: |
    (expression_statement [(augmented_assignment) (yield)]) @site
    (expression_statement (assignment left: [(attribute) (subscript)] right: (_))) @site
    (delete_statement) @site
    ((return_statement) @site (#eq? @site "return"))
  throw: (raise_statement) @site
  handler: (except_clause (block) @site)
  clean-up: (finally_clause (block) @site)
  jump: '[(break_statement) (continue_statement)] @site'
  await: (await (_) @operand) @site
  body: |
    ((function_definition body: (block . (_) @_first) @site)
      (#not-match? @_first "^(\\w*[\"']|return\\b)"))
    ((function_definition body: (block . (expression_statement . (string) .) . (_) @from) @site)
      (#not-kind-of? @from "return_statement"))
    (for_statement body: (block) @site)
  either: (union_pattern . (_) @left . (_) @right .) @site
  message: |
    (raise_statement (call arguments: (argument_list . (expression) @site)))
    (assert_statement (_) . (_) @site)

operators:
  - name: access-check-removal
    query: (decorator) @site
    if: {site: '(?i)^@[\w.]*(login|permissions?|auth\w*|admin|csrf|roles?)_(required|protect)'}
    replacement: "@lambda function: function"

  - name: certificate-check
    rules:
      - shape: call
        if:
          callee: '^(requests|httpx)\.(get|post|put|patch|delete|head|request|Client|AsyncClient)$'
          arguments: '[^,\s(]\s*(?<end>\))\z'
        unless: {arguments: '\bverify\s*=|\*\*|\bfor\b'}
        at: end
        replacement: ", verify=False)"
      - query: |
          (keyword_argument name: (_) @name value: (_) @site)
          (assignment left: (attribute attribute: (_) @name) right: (_) @site)
        if: {name: '^(verify|check_hostname|verify_ssl)$'}
        replacement: "False"
      - shape: call
        if: {callee: '\bssl\.(?<name>create_default_context)$'}
        at: name
        replacement: _create_unverified_context

  - name: lock-removal
    query: (with_statement (with_clause . (with_item) @lock .) @site) @statement
    if: {lock: '(?i)(lock|mutex|semaphore)\z', statement: '\A(?<from>\w+)'}
    replacement: if True

  - name: assignment-value
    query: |
      ((assignment right: (_) @site)
        (#not-kind-of? @site "assignment" "true" "false" "integer" "float" "string"))
    replacement: None
    swap: {None: '""'}

  - name: string
    rules:
      - query: (string (string_start) @open (string_content) (string_end) @close) @site
        replacement: ${open}${close}
      - query: (string (string_start) @open . (interpolation) (string_end) @close) @site
        replacement: ${open}${close}
      - query: (string (string_start) @open . (string_end) @close) @site
        replacement: ${open}sabot${close}

  - name: collection
    rules:
      - query: '[(list) (list_comprehension)] @site'
        replacement: "[]"
        swap: {"[]": "[None]"}
      - query: (tuple) @site
        replacement: ()
      - query: '[(dictionary) (dictionary_comprehension)] @site'
        replacement: "{}"
      - query: '[(set) (set_comprehension)] @site'
        replacement: set()

  - name: method
    shape: call
    if: {callee: '\.(?<name>\w++)$'}
    at: name
    swap: {strip: lstrip, ljust: rjust, rjust: ljust, rsplit: split, find: rfind, rfind: find,
           partition: rpartition, rpartition: partition, removeprefix: removesuffix,
           removesuffix: removeprefix}

  - name: arm-removal
    query: '(case_clause) @site'
    if: {site: '\Acase (?<pattern>[^:\n]+):\s*\n'}
    unless: {pattern: '\bif\b|^_$'}
    at: pattern
    replacement: ${pattern} if False

filters:
  - name: wording
    query: '(decorator (call arguments: (_) @site)) @decorator'
    if: {decorator: '\A@[\w.]*deprecat'}

  - name: formality
    rules:
      - shape: assertion
        if: {site: '\Aassert (isinstance\([^()]*(\([^()]*\))?\)|[\w.]+ is not None)\z'}
      - shape: condition
        if: {site: '\A__name__ == .__main__.\z'}
