"""Runs when scripts/small_model.py, or anything else, has put a real server in the environment."""

import os

import pytest

SERVER = {name: os.environ.get(name, "") for name in ("YOUJU_BASE_URL", "YOUJU_MODEL", "YOUJU_PRESET")}
pytestmark = pytest.mark.skipif(SERVER["YOUJU_MODEL"] != "smol", reason="needs scripts/small_model.py")


def test_a_real_model_is_heard_and_only_what_the_source_states_is_shown(library, write, monkeypatch):
    for name, value in (SERVER | {"YOUJU_QUESTION_SECONDS": "600", "YOUJU_CALL_SECONDS": "200"}).items():
        monkeypatch.setenv(name, value)
    text = "The Kaiyuan catalogue was compiled by Zhisheng in 730. It lists 1,076 works in 5,048 scrolls."
    library.add(write({"catalogue.txt": text}))
    assert {one.ok for one in library.models.probe()} == {True}
    answer = library.ask("When was the Kaiyuan catalogue compiled?")
    assert answer.status == "answered"
    assert any(step.name == "write" for step in answer.trace), answer.coverage.note
    assert answer.usage.reply_tokens > 0
    assert any("730" in one.quote for sentence in answer.sentences for one in sentence.evidence)
    for sentence in answer.sentences:
        assert all(text[one.start : one.end] == one.quote for one in sentence.evidence)
        assert library.verify(sentence.text).status == "supported"
    assert library.ask("Who painted the Mona Lisa?").status == "no_evidence"
