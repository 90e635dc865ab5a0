with: [braces, ecmascript, jsx]
builds:
  - {file: package.json, has: '"build"\s*:\s*"', build: npm run build}
  - build: node --check "$SABOT_FILE"
