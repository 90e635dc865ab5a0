package shop;
class Sample {
  static final int LIMIT = 10;
  @SuppressWarnings("unused")
  synchronized long total(List<Item> items, User user) throws Exception {
    if (!user.known) { throw new IllegalStateException("no user"); }
    checkPermission(user);
    long sum = -1L;
    for (int i = 0; i < items.size(); i++) {
      if (items.get(i) == null) continue;
      sum += i * 2.5f;
    }
    try { save(sum & 7, true); } catch (IOException error) { undo(error); } finally { close(); }
    switch (user.kind) { case 1: this.owner = user; break; }
    logger.info("total", new ArrayList<>(16));
    assert sum > LIMIT;
    return user.admin && known ? sum : Math.max(sum, LIMIT);
  }
  String show(String name, int[] sizes) { sizes = new int[] {LIMIT}; return escapeHtml(name.substring(LIMIT)); }
  boolean same(byte[] a, byte[] b) { return MessageDigest.isEqual(a, b); }
  void run(Thread thread) { synchronized (this) { thread.join(); } lock.lock(); lock.unlock(); }
  List<String> names() { return all.stream().filter(x -> { return x.matches("^a+$"); }).toList(); }
  void connect() { client.setHostnameVerifier(verifier); while (open) { pump(List.of(a)); } }
  void outer(int size) { if (size < LIMIT) return; inner(size); }
  void inner(int size) {
    if (size < LIMIT) return;
    do { if (name.startsWith(last.orElse(prefix))) { open(); } else { close(); } } while (busy);
  }
}
