namespace Shop;
class Sample {
  const int Limit = 10;
  [Obsolete("old")]
  async Task<long> Total(List<Item> items, User user) {
    if (!user.Known) { throw new Exception("no user"); }
    CheckPermission(user);
    long sum = -1L;
    for (int i = 0; i < items.Count; i++) {
      if (items[i] == null) continue;
      sum += items[i]?.Price ?? i * 2;
    }
    try { await Save(sum & 7, true); } catch (IOException error) { Undo(error); } finally { Close(); }
    switch (user.Kind) { case 1: this.owner = user; break; }
    logger.LogInformation("total");
    Debug.Assert(sum > Limit);
    return user.Admin && known ? sum : Math.Max(sum, Limit);
  }
  string Show(string name) => HtmlEncode(name[Limit..] + $"{name}");
  bool Same(byte[] a, byte[] b) { return CryptographicOperations.FixedTimeEquals(a, b); }
  void Run(Thread thread) { lock (this) { thread.Join(); } while (open) { Pump(new[] { a }); } }
  int Size => kind switch { 1 => a, _ => b };
  bool Any() { return all.Where(x => { return Regex.IsMatch(x, @"^a+$"); }).Any(); }
  void Outer(int size) { if (size < Limit) return; Inner(size); }
  void Inner(int size) {
    if (size < Limit) return;
    do { Send([size], new Regex("^a"), retry: again); } while (kind is Kind.A or Kind.B);
    if (name.StartsWith(prefix)) { Open(); } else { Close(); }
  }
}
