local is_adult = require("age")

it("knows adults", function()
  assert.is_true(is_adult(30) and not is_adult(5))
end)
