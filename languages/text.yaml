# Any text, without a grammar. Only files in `lang.text.include` are read this way.
language: text

operators:
  - name: block-clean
    category: statement
    severity: high
    summary: Empties a pair of braces
    find: '(?=(?<site>\{(?:[^{}]++|(?&site))*+\}))\{'
    replacement: "{}"

  - name: number-sign
    category: arithmetic
    severity: medium
    summary: Negates a number
    rules:
      - find: '(?<![\w.-])(?!0+(?![\d.]))\d+(\.\d+)?'
        replacement: -${site}
      - find: '(?<![\w.])-(?=\d)'
        replacement: ""
