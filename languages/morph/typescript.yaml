with: [braces, ecmascript, types]
