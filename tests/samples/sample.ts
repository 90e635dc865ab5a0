import type { User } from "./user";
type Size = 1 | "large";
interface Cart { size: 2 }
enum Kind { Small = 1 }
export function total(items: number[], kind: "a" | "b"): number {
  if (items.length > 0) save(items[0]! as 3);
  return items.length;
}
export const name = async (user?: User): Promise<string> => { return user?.name ?? "x"; };
export function all(): string[] { save(4); return names; }
export function clear(cart: Cart): void { cart.size = 2; }
