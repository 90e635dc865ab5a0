language: c
extensions: [c, h]
# C89 has no other kind.
comment: /*
comment_end: "*/"
# Macros and #if leave parts of valid files unparsed.
has_preprocessor: true
compile_error: '^\S+:\d+:\d+: (fatal )?error: |: undefined reference to '
version: cc --version; c++ --version
runner: cc
tells_lines: '__LINE__|__builtin_LINE|\bsource_location\b'
tells_time: '\b(clock_gettime|gettimeofday|timespec_get|clock|__rdtsc)\s*\(|::now\s*\('
toolchains:
  - file: CMakeLists.txt
    has: {CMakeLists.txt: '(?i)enable_testing|\bCTest\b'}
    build: &configure >-
      { test -d sabot-build || cmake -S . -B sabot-build -DCMAKE_BUILD_TYPE=Debug
      -DCMAKE_C_FLAGS_DEBUG=-w -DCMAKE_CXX_FLAGS_DEBUG=-w; } && cmake --build sabot-build
    test: &ctest ctest --test-dir sabot-build --stop-on-failure --no-tests=error --output-on-failure
  - file: meson.build
    has: {meson.build: '\btest\s*\(|\bsubdir\(.[\w/]*(test|unit|check)'}
    build: "{ test -d sabot-build || meson setup -Dwerror=false sabot-build; } && meson compile -C sabot-build"
    test: meson test -C sabot-build --no-rebuild
  # Where that is the first target, a build would run the tests a second time.
  - file: Makefile
    has: {Makefile: '\A(?:(?![\w$][^=\n]*:(?!=)).*\n)*+test\s*:'}
    test: make test
  - file: Makefile
    has: {Makefile: '(?m)^test\s*:'}
    # The default target may run tests too, and their failure does not make a mutant invalid.
    build: &make '{ log=$(make 2>&1) || ! echo "$log" | grep -E "error: |undefined reference"; }'
    test: make test
  - {file: Makefile, has: {Makefile: '(?m)^check\s*:'}, build: *make, test: make check}
  - {file: CMakeLists.txt, build: *configure, test: *ctest}

# xmltest.c is a test; latest.c, contests.c, shortest.c, fastest.c and attest.c are not.
tests: ["**/{test,test[_-]*,*[!anrst]test,tests,*[!n]tests,*[!o]ntests,*[!c]ontests,*unittest,*Test}.{c,h,cc,cpp,cxx,hpp}"]
not_sources: ["{deps,external,extern,contrib,subprojects,cmake,cmake-build-*}", "**/{fuzz,fuzzing,CMakeFiles}"]

skip:
  - |
    [(preproc_include) (attribute_specifier) (attribute_declaration) (gnu_asm_expression)
     (bitfield_clause)] @skip
    [(preproc_if condition: (_) @skip) (preproc_elif condition: (_) @skip)
     (array_declarator size: (_) @skip) (case_statement value: (_) @skip)
     (linkage_specification value: (_) @skip)]

words: {always: "1", never: "0", "null": "0"}
without: [regex, slice, stream, method]
defaults:
  '^void$': ~
  '\*$': "0"
  '^(_?[Bb]ool|char|short|int|long|float|double|(un)?signed\b.*|long .*|\w+_t)$': "0"

shapes:
  definition: |
    (function_definition type: (_)? @type declarator: (function_declarator declarator: (_) @name)) @definition
    (function_definition type: (_) @type
      declarator: (pointer_declarator "*" @type declarator: (function_declarator declarator: (_) @name))) @definition
  binary: '(binary_expression operator: _ @site)'
  sum: '(binary_expression operator: "+" @site)'
  unary: '(unary_expression operator: ["-" "+" "~"] @site)'
  negation: '(unary_expression operator: "!" argument: (_) @operand) @site'
  increment: '(update_expression operator: _ @site)'
  compound: '(assignment_expression operator: _ @site)'
  condition: |
    (if_statement condition: (parenthesized_expression (_) @site))
    (conditional_expression condition: (_) @site)
  loop-condition: |
    (while_statement condition: (parenthesized_expression (_) @site))
    (do_statement condition: (parenthesized_expression (_) @site))
    (for_statement condition: (_) @site)
  lone-if: |
    (if_statement condition: (parenthesized_expression (_) @site) consequence: (_) @then !alternative)
  assigned: '(assignment_expression operator: "=" right: (pointer_expression operator: "&") @site)'
  boolean: '[(true) (false)] @site'
  number: (number_literal) @site
  constant: '(preproc_def name: (_) @name value: (_) @site)'
  string: (string_literal) @site
  call: '(call_expression function: (_) @callee arguments: (_) @arguments) @site'
  call-statement: '(expression_statement (call_expression function: (_) @callee)) @site'
  argument: '(argument_list (pointer_expression operator: "&") @site)'
  returned: (return_statement (_) @site)
  store: |
    (expression_statement (update_expression)) @site
    (expression_statement (assignment_expression operator: ["+=" "-=" "*=" "/=" "|=" "&="])) @site
    (expression_statement
      (assignment_expression left: [(field_expression) (subscript_expression) (pointer_expression)])) @site
  jump: |
    (continue_statement "continue" @site)
    (if_statement consequence: (break_statement "break" @site))
    (if_statement consequence: (compound_statement (break_statement "break" @site)))
  arm: '(case_statement value: (_)) @site'
  body: |
    ((function_definition type: (_) @_type declarator: (function_declarator) body: (compound_statement) @site)
      (#eq? @_type "void"))
  typed-body: '(function_definition body: (compound_statement) @site)'
  block: |
    (for_statement body: (compound_statement) @site)
    (else_clause (compound_statement) @site)

operators:
  - name: certificate-check
    rules:
      - shape: call
        if: {callee: '^SSL_(CTX_)?set_verify$'}
        at: arguments.2
        replacement: SSL_VERIFY_NONE
      - shape: call
        if: {callee: '^curl_easy_setopt$', arguments.2: '^CURLOPT_SSL_VERIFY'}
        at: arguments.3
        replacement: 0L

  - name: constant-time-comparison
    shape: call
    if: {callee: '^(CRYPTO_memcmp|sodium_memcmp|timingsafe_(mem|b)cmp)$'}
    at: callee
    replacement: __builtin_memcmp

  - name: number
    shape: constant
    replacement: ["${site+1}", "(${site-1})"]

  - name: collection
    query: '(init_declarator declarator: (array_declarator size: (_)) value: (initializer_list) @site)'
    replacement: "{0}"

filters:
  - name: capacity
    rules:
      - edit: '\b(?:(?:[cm]|re)alloc|g_(?:new|malloc)0?)\((?:(?:[^;()]|\([^()]*\))*[,+] ?)?«1→2»'
  - name: out-of-memory
    query: |
      ((_ [(declaration) (expression_statement)] @_allocates . (if_statement condition: (_) @_check !alternative) @site)
        (#match? @_allocates "=[\\s\\w(*)]*(alloc|strn?dup)\\(")
        (#match? @_check "^\\(\\s*(![\\w.>-]+|[\\w.>-]+ == NULL|NULL == [\\w.>-]+)\\s*\\)$"))

  # A first value that the next mention of the name overwrites, whatever happens.
  - name: equivalent
    query: '(function_definition body: (_) @site)'
    find: '(?m)^(?<indent>[ \t]+)\w[\w *]* \*?(?<name>\w+) = (?<site>0(\.0)?);(?=(?:(?!\b(\k<name>|goto)\b)[\s\S])*?\n\k<indent>(for \()?\k<name> = (?![^;]*\b\k<name>\b))'

  - name: formality
    operators: [number]
    edit: '\breturn (-«1→2»|«-1→-2»);'

# A choice between two expressions would convert both to one type, so most hosts are statements.
switches:
  forms:
    - query: |
        [(compound_statement) (expression_statement) (if_statement) (switch_statement) (for_statement)
         (while_statement) (do_statement) (return_statement) (break_statement) (continue_statement)] @site
      atom: '\A(;|\{\})\z'
      open: "{ "
      each: "if (sabot_on(${number})) { ${mutant} } else "
      middle: "{ "
      close: " } }"
    - query: |
        [(for_statement condition: (expression) @site) (conditional_expression condition: (_) @site consequence: (_))
         (do_statement condition: (parenthesized_expression (expression) @site))]
        [(if_statement condition: (_ (expression) @site .)) (while_statement condition: (_ (expression) @site .))]
      open: (
      each: "sabot_on(${number}) ? !!(${mutant}) : "
      middle: "!!("
      close: ))
    - query: |
        (init_declarator declarator: [(identifier) (pointer_declarator declarator: (identifier))]
          value: (expression) @site)
      open: (
      each: "sabot_on(${number}) ? (${mutant}) : "
      middle: (
      close: ))
  never: |
    [(translation_unit (declaration) @within) (declaration_list (declaration) @within)
     (preproc_if (declaration) @within) (preproc_ifdef (declaration) @within)
     (preproc_else (declaration) @within) (preproc_elif (declaration) @within)]
    [(enumerator_list) (sizeof_expression) (ERROR)] @within
    ((declaration (storage_class_specifier)) @within)
    (switch_statement body: (_) @site)
    (parenthesized_expression (compound_statement) @within)
    ((expression_statement) @site (#match? @site "\\)\\s*\\{"))
  statement: |
    [(function_definition) (declaration) (compound_statement) (expression_statement) (if_statement)
     (switch_statement) (for_statement) (while_statement) (do_statement) (return_statement)
     (break_statement) (continue_statement)] @site
  loop:
    query: |
      [(for_statement body: (_) @site) (while_statement body: (_) @site)]
      ((do_statement body: (_) @site condition: (_) @_test) (#not-match? @_test "\\A\\((0|false)\\)"))
    open: "if (sabot_on(0)) {} else "
  mentions: (statement_identifier) @label
  needs_line: '\n\s*+#\s*+(?!if|el|endif)|\\\r?\n|\n\s*#[\s\S]*\bR"|\bR"[\s\S]*\n\s*#'
  may_lack: ;
  keeps_lines: '\n\s*#'

separable: |
  (translation_unit [(preproc_include) (preproc_if) (preproc_ifdef)] @directive)
  (compound_statement (declaration declarator: (identifier) @unset))
  (compound_statement (declaration declarator: [(pointer_declarator declarator: (identifier) @unset)
    (pointer_declarator declarator: (pointer_declarator declarator: (identifier) @unset))]))
  (function_definition body: (compound_statement) @body)
  ([(declaration (storage_class_specifier) @static) (function_definition (storage_class_specifier) @static)]
    (#eq? @static "static"))
