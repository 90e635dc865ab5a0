const LIMIT: u32 = 10;
#[derive(Debug)]
struct Cart { items: [u8; 4] }
impl Cart {
    pub fn total(&mut self, user: &User) -> Result<u32, Error> {
        if !user.known { return Err(Error::new("no user")); }
        check_permission(user)?;
        let _guard = self.mutex.lock();
        let mut sum = 0u32;
        for i in 1..LIMIT {
            if i == sum { continue; }
            sum += i * 2 & user.mask;
        }
        match user.kind {
            Kind::A | Kind::B => self.owner = Some(-sum),
            Kind::C if sum < LIMIT => save(vec![sum], true),
            _ => {}
        }
        if let Some(x) = user.name { println!("total {}", x); }
        assert!(sum > 0);
        Ok(sum.min(LIMIT))
    }
}
fn show(name: &str) -> String { escape_html(&name[LIMIT..]) }
fn same(a: &[u8], b: &[u8]) -> bool { a.is_empty() || constant_time_eq(a, b) }
async fn run(worker: Worker) {
    let client = Client::builder().timeout(t);
    worker.join().unwrap();
    send(Vec::with_capacity(16), Regex::new(r"^a+$")).await;
    while worker.iter().filter(|x| x.on).any(busy) { if gone { panic!("lost"); } }
}
#[cfg(test)]
mod tests { fn helper() -> u8 { 1 } }
fn outer(size: u32) { if size < LIMIT { return; } inner(size); }
fn inner(size: u32) { if size < LIMIT { return; } send(Some(size), last.unwrap_or(size), last.is_some()); }
