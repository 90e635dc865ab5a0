require "minitest/autorun"
require "age"

class TestAge < Minitest::Test
  def test_adults
    assert adult?(30) && !adult?(5)
  end
end
