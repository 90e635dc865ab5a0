"""Prices in cents."""

FREE_SHIPPING_FROM = 5000
SHIPPING = 490


def discounted(price: int, percent: int) -> int:
    if not 0 <= percent <= 100:
        raise ValueError(f"{percent} is not a percentage")
    return price - price * percent // 100


def shipping(subtotal: int) -> int:
    return 0 if subtotal >= FREE_SHIPPING_FROM else SHIPPING


def total(prices: list[int], percent: int = 0) -> int:
    subtotal = 0
    for price in prices:
        subtotal += discounted(price, percent)
    return subtotal + shipping(subtotal)
