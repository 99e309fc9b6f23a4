"""Show text on one line."""

import re


def unwrapped(quote: str) -> str:
    """For display on one line: a break becomes a space, or nothing between Han characters."""
    if "\n" not in quote:
        return " ".join(quote.split())
    return " ".join(re.sub(r"(?<=[^\0-\u2fff])\s*\n\s*(?=[^\0-\u2fff])", "", quote).split())
