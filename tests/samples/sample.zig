const std = @import("std");
const limit = 10;
pub fn total(cart: *Cart, user: ?User) !u32 {
    if (!cart.known) return error.NoUser;
    try checkPermission(user);
    cart.mutex.lock();
    defer cart.mutex.unlock();
    var sum: u32 = 0;
    for (cart.items[1..]) |item| {
        if (item == limit) continue;
        sum += item * 2 & 7;
    }
    save(-sum, "x", true) catch |err| { undo(err); };
    switch (sum) {
        1 => { cart.owner = user orelse guest; },
        else => {},
    }
    std.log.info("total", .{sum});
    std.debug.assert(sum > limit);
    while (busy and known) { thread.join(); }
    return if (known) sum else @max(sum, limit);
}
fn clear(cart: *Cart) void { cart.size = limit; }
test "total" { try expect(1 == 1); }
