pub fn isAdult(age: u32) bool {
    return age >= 18;
}

test "adults" {
    try @import("std").testing.expect(isAdult(30) and !isAdult(5));
}
