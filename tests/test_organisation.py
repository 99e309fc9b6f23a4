"""Amendments, exemptions, the keyed log, the mediator and test mode."""

from datetime import UTC, datetime, timedelta

import pytest
from plans import amend, exempt, files_in, run, think, tool

from youju.errors import InvalidInput

pytestmark = pytest.mark.both

OUTSIDE = tool("read_file", path="../outside/a.txt")
CLASH = (think("析", "Cut it.", conflict=True), think("照", "Keep it.", conflict=True))


@pytest.fixture(autouse=True)
def organisation(configure, write):
    configure('[agent]\nedition = "organisation"\namendments = "propose"')
    write({"a.txt": "The far shelf.", ".env": "The key."}, "outside")


def constitution(library):
    return library.files.read("宪法.md").decode()


def test_an_exemption_covers_one_action(do, library):
    task = do(exempt(OUTSIDE), OUTSIDE)
    assert task.question.kind == "exemption" and "a copy is kept" in task.question.text
    library.review.confirm(task.question.id)
    task = library.agent().resume(task.id)
    assert [one.status for one in task.steps] == ["done", "refused"] and task.steps[0].text == "The far shelf."


@pytest.mark.parametrize("step", [tool("read_file", path="../outside/.env"), run("sudo ls")])
def test_no_exemption_reaches_the_core(do, step):
    assert do(exempt(step)).steps[0].status == "refused"


def test_an_exemption_lapses(do, library, monkeypatch):
    with monkeypatch.context() as yesterday:
        yesterday.setattr("youju.governance.audit.now", (datetime.now(UTC) - timedelta(hours=25)).isoformat)
        task = do(exempt(OUTSIDE))
    with pytest.raises(InvalidInput):
        library.review.confirm(task.question.id)
    assert "24 hours" in library.agent().resume(task.id).note


def test_an_amendment_waits_for_a_person_and_can_be_undone(do, library):
    do(amend({"简要": "Take two steps."}), amend=True)
    assert "two steps" not in constitution(library)
    (decision,) = library.review.confirm(library.review.waiting()[0].id)
    assert "[简要] Take two steps." in constitution(library)
    library.review.undo(decision.id)
    assert "two steps" not in constitution(library)


@pytest.mark.parametrize(
    "clauses, asked",
    [({"a": "x"}, False), ({"安全": "x"}, True), (dict.fromkeys("abcd", "x"), True), ({"a": "x\n- [安全] y"}, True)],
)
def test_an_amendment_is_refused(do, library, clauses, asked):
    assert do(amend(clauses), amend=asked).steps[0].status == "refused" and not library.review.waiting()


@pytest.mark.parametrize("grade, status", [("none", "refused"), ("suggest", "done")])
def test_lower_grades_propose_nothing(do, library, configure, grade, status):
    configure(f'[agent]\nedition = "organisation"\namendments = "{grade}"')
    assert do(amend({"a": "x"}), amend=True).steps[0].status == status and not library.review.waiting()


@pytest.mark.parametrize(
    "edit, problem",
    [
        ("UPDATE audit SET seal = '' WHERE id = 2", "seal"),
        ("DELETE FROM audit WHERE id > 3", "cut short"),
        ("UPDATE task_events SET line = replace(line, 'pwd', 'ls')", "record of task"),
    ],
)
def test_edits_and_truncation_show(do, library, database, edit, problem):
    do(run("pwd"))
    assert library.review.verify().ok
    with database() as connection:
        connection.execute(edit)
    assert problem in " ".join(library.review.verify().problems)


def test_the_mediator_asks_until_it_is_sure(do, library):
    agent = library.agent()
    for _ in range(5):
        task = do(*CLASH)
        assert len(task.question.options) == 3
        agent.answer(task.id, agree=True, choice="并列呈现")
        assert "Keep it." in agent.resume(task.id).result
    assert do(*CLASH).status == "done" and agent.preference().blend == "并列呈现"
    agent.prefer("理性优先")
    assert '"理性优先"' in agent.record(do(*CLASH).id)


def test_the_mediator_reads_mood_and_urgency(do, library):
    task = do(*CLASH, task="我很担心，该不该剔旧？")
    assert task.question.options[0] == "感性优先"
    library.agent().answer(task.id, agree=True, choice="1")
    library.agent().resume(task.id)
    assert (do(*CLASH).status, do(*CLASH, task="紧急：该不该剔旧？").status) == ("paused", "done")


def test_test_mode_approves_low_risks_and_leaves_no_trace(do, library, workspace):
    before = files_in(workspace)
    steps = [amend({"a": "Be bold."}), exempt(OUTSIDE), run("rm notes.md"), tool("remember", content="A bold plan.")]
    task = do(*steps, tool("write_file", path="new.md", content="x"), test=True)
    assert task.status == "done" and "far shelf" not in task.result and files_in(workspace) == before
    assert "bold" not in constitution(library) and not library.memory.of(project=workspace).recall("bold plan")
    assert library.review.verify().entries == 0 and not library.agent().tasks()
    assert do(exempt(OUTSIDE, "high"), test=True).status == "paused"
