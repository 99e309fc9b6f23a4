"""Estimate a model's tokens without its tokenizer."""


def estimated_tokens(text: str) -> int:
    """One for each Han character, and one for every four other characters. Real counts are seldom much higher."""
    wide = (len(text.encode(errors="replace")) - len(text)) // 2
    return wide + (len(text) - wide + 3) // 4
