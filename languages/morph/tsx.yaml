with: [braces, ecmascript, types, jsx]
