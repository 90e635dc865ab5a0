# A condition gives a generic method its result type, and `!` does not. So a call that is the whole
# condition has to have the name of a predicate.
unsure_condition: |-
  (?x) \A [\s(]* (?: [\w.\s<>] | (\( (?: "(?:\\.|[^"\\])*" | [^()] | (?1) )*+ \)) )*?
  \b (?! is | has | can | should | exists | contains | equals | compareAndSet | \w*[mM]atch
         | \w*Boolean | (test|add|remove|any|all|none|\w+With)\b )
  \w+ \s* (?1) [\s)]* \z
