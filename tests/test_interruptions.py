"""A write that is killed, or meets a full disk, is kept whole or not at all, and what was acknowledged stays."""

import random
import signal

import pytest
from backends import on_disk

from youju import Library
from youju.errors import InvalidInput
from youju.store.migrations import MIGRATIONS

pytest.importorskip("resource", reason="needs POSIX signals and limits")
from operations import OPERATIONS, Migrate, Remember, Review, forker

KILLS_OF_EACH = 40


@pytest.fixture(scope="module")
def fork(tmp_path_factory):
    home = tmp_path_factory.mktemp("forker")
    (home / "settings.toml").touch()
    with forker(home, YOUJU_SETTINGS=str(home / "settings.toml"), YOUJU_LANG="en") as run:
        yield run


class Ledger:
    """Runs rounds, and checks the library after each."""

    def __init__(self, fork, kind, home):
        self.fork, self.kind, self.operation = fork, kind, OPERATIONS[kind](home)
        self.applied, self.next = {}, 0
        if isinstance(self.operation, Migrate):
            for version in range(1, len(MIGRATIONS) + 1):
                self.operation.older(version)

    def round(self, **how):
        outcome = self.fork(self.kind, self.operation.home, self.next, **how)
        events = outcome["events"]
        assert [event for event in events if event[0] == "crashed"] == []
        assert outcome["status"] == (-signal.SIGKILL if "share" in how else 0)
        self.next = events[-1][1] + 1
        for number in [event[1] for event in events if event[0] == "begun"]:
            assert not isinstance(self.operation, Migrate) or self.operation.is_whole_format(number)
            with Library(self.operation.place(number)) as library:
                parts = self.operation.parts(library, number)
                assert set(parts) in ([{1}] if ["acknowledged", number] in events else [{0}, {1}]), (events, parts)
                assert library.review.verify().problems == ()
            self.applied[number] = parts
        assert "most_bytes" in how or [event for event in events if event[0] == "refused"] == []
        return events[-1]

    def assert_nothing_changed_since(self):
        if not isinstance(self.operation, Migrate):
            with Library(self.operation.place(0)) as library:
                assert {number: self.operation.parts(library, number) for number in self.applied} == self.applied
                assert "not indexed" not in library.caveat()
                health = library.doctor()
                assert (health.problems, health.index_rebuilt) == ((), False)
            if isinstance(self.operation, Remember):
                erased = [number for number, parts in self.applied.items() if number % 4 == 3 and all(parts)]
                stored = on_disk(library)
                assert [number for number in erased if f"first{number}x".encode() in stored] == []


@pytest.mark.parametrize("kind", OPERATIONS)
def test_kills_lose_nothing_acknowledged_and_leave_nothing_half_done(fork, kind, tmp_path):
    ledger, chance, inside = Ledger(fork, kind, tmp_path), random.Random(kind), 0
    assert [ledger.round()[0] for _ in range(4)] == ["acknowledged"] * 4
    # A kill that comes after the acknowledgement is checked too, but not counted.
    for _ in range(5 * KILLS_OF_EACH):
        inside += ledger.round(share=chance.uniform(0, 1.1))[0] == "begun"
        if inside == KILLS_OF_EACH:
            break
    assert inside == KILLS_OF_EACH
    assert ledger.round()[0] == "acknowledged"
    ledger.assert_nothing_changed_since()


@pytest.mark.parametrize("kind", OPERATIONS)
def test_a_full_disk_is_named_and_leaves_nothing_half_done(fork, kind, tmp_path):
    ledger = Ledger(fork, kind, tmp_path)
    ends = [ledger.round(most_bytes=most) for most in (0, 40_000, 150_000, 400_000) for _ in range(4)]
    refusals = [end[2] for end in ends if end[0] == "refused"]
    assert len(refusals) >= 8
    assert [one for one in refusals if "Free some disk space" not in one] == []
    assert ledger.round()[0] == "acknowledged"
    ledger.assert_nothing_changed_since()


def test_a_decision_on_several_files_changes_none_if_one_is_refused(tmp_path):
    review = Review(tmp_path)
    review.prepare(0), review.prepare(2)
    with Library(review.place(0)) as library:
        library.files.put("知识库/k2.md", b"Mine.")
        proposed = sorted((one.summary, one.id) for one in library.review.waiting() if one.kind == "knowledge")
        with pytest.raises(InvalidInput, match="exists"):
            library.review.confirm(*(id_ for _, id_ in proposed))
        assert ("知识库/k0.md" in library.files.names(), library.review.history()) == (False, [])
