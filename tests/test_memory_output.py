"""Memories, as the terminal shows them."""


def test_a_memorys_link_is_shown_once(youju, library):
    first = library.memory.store("The roof leaks.")
    second = library.memory.store("Call the roofer.", links=[first.id])
    shown = youju("memory", "open", second.id).stdout
    assert "→ references #1 The roof leaks." in shown and shown.count("references") == 1
