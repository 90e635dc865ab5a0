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
const Most = 3;
fn outer(size: u8) void { if (size < limit) return; inner(size); }
fn inner(size: u8) void {
    if (size < limit) return;
    defer { var n = size; n += size; }
    owner = if (known) user else null;
    send(if (known) user else null, .{ .retry = true }, [_]u8{1}, name[size..]);
    for (size..limit) |i| { show(escapeHtml(i)); }
    switch (kind) { .a, .b => open(), else => {} }
    if (std.mem.startsWith(u8, a, b)) { open(); } else { close(); }
    _ = constant_time_eq(key, a, b);
}
