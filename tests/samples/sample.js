import { timingSafeEqual } from "crypto";
const LIMIT = 10;
export async function total(items, user) {
  if (!user) throw new Error("no user");
  checkPermission(user);
  let sum = -LIMIT;
  for (let i = 0; i < items.length; i++) {
    if (items[i] === null) continue;
    sum += items[i]?.price ?? i * 2;
  }
  try { await save(sum & 7, { rejectUnauthorized: true }); } catch (error) { undo(error); }
  switch (sum) { case 1: user.kind = name; break; }
  console.log("total", sum);
  return user.admin && sum ? escapeHtml(user.name) : [sum];
}
const same = (a, b) => timingSafeEqual(a, b);
class Cart {
  first(list) { return list.filter(Boolean).slice(1).some((x) => /^a+\d$/.test(x.trim())); }
  locked(mutex, worker) { mutex.acquire(); assert(worker); mutex.release(); }
  view() { return <a href="x">{`${this.n}`}</a>; }
}
function outer(size) { if (size < LIMIT) return; inner(size, true); }
function inner(size) { if (size < LIMIT) return; worker.join(); }
