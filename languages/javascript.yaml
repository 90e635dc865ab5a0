language: javascript
short_name: js
extends: [shared/ecmascript, shared/jsx]
extensions: [js, jsx, mjs, cjs]
check: node --check
