# Python's mutation rules. docs/operators.md explains the format.
language: python
short_name: py
comment: "#"
files: ["**/*.py"]
project_files: [pyproject.toml, setup.py, setup.cfg, pytest.ini, .pytest.ini, pytest.toml, tox.ini]
encoding_declaration: '\A(?:[ \t\f]*(?:#.*)?\r?\n)??[ \t\f]*#.*?coding[:=][ \t]*([-\w.]+)'

tests:
  - "**/{test,tests,*_tests,*-tests}"
  - "testing"
  - "**/{test_*,*_test,*_tests,test,tests,conftest}.py"
not_sources:
  - "**/.*"
  - "{doc,docs,example,examples,bench,benchmark,benchmarks,build,dist,script,scripts}"
  - "**/{migrations,vendor,_vendor,vendored,third_party,site-packages}"
  - "**/{setup,noxfile,fabfile,versioneer,_version,*_pb2,*_pb2_grpc}.py"
  - "{manage,tasks,dodo}.py"

definitions: |
  (function_definition name: (identifier) @name) @definition
  (class_definition name: (identifier) @name) @definition

# Docstrings, a package's metadata, annotations, and the other forms that only a type checker reads.
skip: |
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

operators:
  - name: comparison-boundary
    category: boundary
    severity: high
    summary: Moves the edge of an ordering by one
    rules:
      - query: (comparison_operator ["<" "<=" ">" ">="] @site)
        swap: {"<": "<=", "<=": "<", ">": ">=", ">=": ">"}

  - name: comparison-negation
    category: logic
    severity: high
    summary: Turns a comparison into its opposite
    rules:
      - query: '(comparison_operator operators: _ @site)'
        swap: {"==": "!=", "!=": "==", "<": ">=", "<=": ">", ">": "<=", ">=": "<",
               "is": "is not", "is not": "is", "in": "not in", "not in": "in"}

  - name: logical-operator
    category: logic
    severity: high
    summary: Exchanges `and` and `or`, `any` and `all`
    rules:
      - query: '(boolean_operator operator: _ @site)'
        swap: {and: or, or: and}
      - query: '(call function: (identifier) @site)'
        swap: {any: all, all: any}

  - name: negation-removal
    category: logic
    severity: high
    summary: Drops a `not`
    rules:
      - query: '(not_operator argument: (_) @operand) @site'
        replacement: ${operand}

  - name: guard-removal
    category: error-handling
    severity: high
    summary: Drops an assertion, or a check that only raises, returns or skips
    rules:
      - query: |
          (if_statement
            condition: (_) @site
            consequence: (block . [(raise_statement) (return_statement) (continue_statement)] .)
            !alternative)
        replacement: "False"
      - query: (assert_statement) @site
        replacement: pass

  - name: condition
    category: logic
    severity: high
    summary: Makes a condition always true, or always false
    rules:
      - query: |
          (if_statement condition: (_) @site)
          (elif_clause condition: (_) @site)
          (if_clause (expression) @site)
          (conditional_expression "if" . (expression) @site)
        replacement: ["True", "False"]
      - query: '(while_statement condition: (_) @site)'
        replacement: "False"

  - name: arithmetic-operator
    category: arithmetic
    severity: high
    summary: Puts another arithmetic operator in place, or exchanges `min` and `max`
    rules:
      - query: '(binary_operator operator: _ @site)'
        swap: {"+": "-", "-": "+", "*": "/", "/": "*", "//": "/", "%": "//", "**": "*", "@": "*"}
      - query: '(call function: (identifier) @site)'
        swap: {min: max, max: min}

  - name: bitwise-operator
    category: arithmetic
    severity: medium
    summary: Puts another bitwise or shift operator in place
    rules:
      - query: '(binary_operator operator: _ @site)'
        swap: {"&": "|", "|": "&", "^": "&", "<<": ">>", ">>": "<<"}

  - name: unary-operator
    category: arithmetic
    severity: medium
    summary: Flips a sign, or drops a `~`
    rules:
      - query: '(unary_operator operator: _ @site)'
        swap: {"-": "+", "+": "-", "~": ""}

  - name: compound-assignment
    category: arithmetic
    severity: high
    summary: Changes the operator of `+=` and its kin, or makes it a plain `=`
    rules:
      - query: '(augmented_assignment operator: _ @site)'
        replacement: "="
        swap: {"+=": "-=", "-=": "+=", "*=": "/=", "/=": "*=", "//=": "/=", "%=": "//=",
               "**=": "*=", "&=": "|=", "|=": "&=", "^=": "&=", "<<=": ">>=", ">>=": "<<="}

  - name: assignment-value
    category: value
    severity: medium
    summary: Assigns `None`, or something else in place of `None`
    rules:
      - query: |
          ((assignment right: (_) @site)
            (#not-kind-of? @site "assignment" "true" "false" "integer" "float" "string"))
        replacement: None
        swap: {None: '""'}

  - name: boolean
    category: value
    severity: high
    summary: Exchanges `True` and `False`
    rules:
      - query: '[(true) (false)] @site'
        swap: {"True": "False", "False": "True"}

  - name: number
    category: boundary
    severity: medium
    summary: Makes a number one more, or one less
    rules:
      - query: '[(integer) (float)] @site'
        replacement: ["${site+1}", "${site-1}"]

  - name: string
    category: value
    severity: low
    summary: Empties a string, or fills an empty one
    rules:
      - query: |
          ((string (string_start) @open (string_end) @close) @site
            (#not-match? @site "^\\w*(\"\"|''|\"{6}|'{6})$"))
        replacement: ${open}${close}
      - query: |
          ((string (string_start) @open (string_end) @close) @site
            (#match? @site "^\\w*(\"\"|''|\"{6}|'{6})$"))
        replacement: ${open}sabot${close}

  - name: collection
    category: value
    severity: medium
    summary: Empties a list, tuple, set or dictionary, or fills an empty list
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

  - name: slice
    category: boundary
    severity: medium
    summary: Drops a bound or the step of a slice
    rules:
      - query: (slice (expression) @site)
        replacement: ""

  - name: return-value
    category: value
    severity: high
    summary: Returns or yields `None`
    rules:
      - query: |
          ((return_statement [(expression) (expression_list)] @site)
            (#not-kind-of? @site "true" "false"))
          (yield "yield" . [(expression) (expression_list)] @site)
          ((lambda body: (_) @site) (#not-kind-of? @site "true" "false"))
        replacement: None

  - name: argument-value
    category: value
    severity: medium
    summary: Passes `None` for an argument
    rules:
      - query: |
          ((call arguments: (argument_list (expression) @site))
            (#not-kind-of? @site "true" "false" "integer" "float" "string" "concatenated_string"
              "list_splat"))
        replacement: None

  - name: argument-removal
    category: value
    severity: medium
    summary: Leaves out a keyword argument, `*args` or `**kwargs`
    rules:
      - query: |
          (call arguments: (argument_list [(keyword_argument) (list_splat) (dictionary_splat)] @site))
        replacement: ""
        separator: ","

  - name: method
    category: logic
    severity: medium
    summary: Calls the opposite method, such as `endswith` for `startswith`
    rules:
      - query: '(call function: (attribute attribute: (identifier) @site))'
        swap: {startswith: endswith, endswith: startswith, lower: upper, upper: lower,
               lstrip: rstrip, rstrip: lstrip, strip: lstrip, ljust: rjust, rjust: ljust,
               rsplit: split, find: rfind, rfind: find, partition: rpartition,
               rpartition: partition, removeprefix: removesuffix, removesuffix: removeprefix}

  - name: call-removal
    category: statement
    severity: high
    summary: Deletes a call whose result is not used
    rules:
      - query: (expression_statement . [(call) (await)] .) @site
        replacement: pass

  - name: statement-removal
    category: statement
    severity: high
    summary: Deletes an update, a store into an object, a `del`, a bare `return` or a `yield`
    rules:
      - query: |
          (expression_statement [(augmented_assignment) (yield)]) @site
          (expression_statement (assignment left: [(attribute) (subscript)] right: (_))) @site
          (delete_statement) @site
          ((return_statement) @site (#eq? @site "return"))
        replacement: pass

  - name: exception-dropped
    category: error-handling
    severity: high
    summary: Deletes a `raise`
    rules:
      - query: (raise_statement) @site
        replacement: pass

  - name: exception-swallowed
    category: error-handling
    severity: high
    summary: Makes a handler or a `finally` do nothing
    rules:
      - query: |
          (except_clause (block) @site)
          (finally_clause (block) @site)
        replacement: pass

  - name: exception-unhandled
    category: error-handling
    severity: high
    summary: Makes a handler raise the exception again
    rules:
      - query: (except_clause (block) @site)
        replacement: raise

  - name: loop-control
    category: logic
    severity: high
    summary: Exchanges `break` and `continue`
    rules:
      - query: '[(break_statement) (continue_statement)] @site'
        swap: {break: continue, continue: break}

  - name: body-removal
    category: statement
    severity: high
    summary: Empties a function, but for its docstring, or a loop
    rules:
      - query: |
          ((function_definition body: (block . (_) @_first) @site)
            (#not-match? @_first "^(\\w*[\"']|return\\b)"))
          ((function_definition body: (block . (expression_statement . (string) .) . (_) @from) @site)
            (#not-kind-of? @from "return_statement"))
          (for_statement body: (block) @site)
        replacement: pass
