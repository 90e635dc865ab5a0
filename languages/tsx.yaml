extends: [typescript, shared/jsx]
grammar: tsx
extensions: [tsx]
is_dialect: true
