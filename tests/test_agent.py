import json
import shutil
import subprocess
import sys
import time

import pytest
from backends import on_disk
from conftest import EXAMPLES
from plans import files_in, run, think, tool

from youju import Library
from youju.errors import InvalidInput

pytestmark = pytest.mark.both


@pytest.fixture
def example(youju, model, tmp_path):
    def run_example(name, *steps):
        folder = shutil.copytree(EXAMPLES / "tasks" / name, tmp_path / name)
        model.script["plan"] = [{"steps": list(steps)}]
        return folder, youju("run", (folder / "task.txt").read_text(encoding="utf-8"), "--workspace", folder, "--json")

    return run_example


def test_a_cited_brief_holds_only_what_the_library_says(example, library, model):
    library.add(EXAMPLES / "translators")
    quote = library.ask("玄奘生于哪里？").sentences[0].evidence[0].quote
    model.script["think"] = [{"text": f"{quote}玄奘曾三次东渡日本。[玄奘.md:99]"}]
    folder, done = example(
        "brief",
        tool("ask", question="玄奘生于哪里？"),
        think("通", "写简介", uses=[1]),
        tool("write_file", path="玄奘简介.md", content="# 玄奘\n玄奘享年一百岁。\n{{2}}"),
    )
    brief, task = (folder / "玄奘简介.md").read_text(encoding="utf-8"), json.loads(done.stdout)
    assert task["status"] == "done" and quote in brief and "translators/玄奘.md" in brief
    assert not any(invented in brief for invented in ("日本", ":99", "一百岁"))
    assert task["evidence"] and all(
        library.source(one["source"]).text[one["start"] : one["end"]] == one["quote"] for one in task["evidence"]
    )
    library.add(folder / "玄奘简介.md")
    assert not any("简介" in hit.source for hit in library.search(quote))


def test_minutes_become_a_list_and_a_memory(example, library, model):
    model.script["think"] = [lambda call: {"text": "- " + call.data["material"][0].splitlines()[2]}]
    folder, done = example(
        "minutes",
        tool("read_file", path="会议记录.md"),
        think("起", "列出 {{1}} 中的待办事项"),
        tool("write_file", path="待办.md", content="{{2}}"),
        tool("remember", content="下次例会定于 3 月 12 日。"),
    )
    assert done.returncode == 0 and "- 书库西侧的除湿机" in (folder / "待办.md").read_text(encoding="utf-8")
    assert [one.origin for one in library.memory.of(project=folder).recall("下次例会")] == ["agent"]
    assert "起·行动" in model.asked("think")[0].body["messages"][0]["content"]


def test_a_command_waits_in_the_review_queue(example, youju):
    folder, done = example("loans", run("grep -c overdue loans.csv"), run("mv loans.csv loans-checked.csv"))
    task = json.loads(done.stdout)
    assert done.returncode == 3 and (folder / "loans.csv").exists()
    assert youju("run", "--resume", task["id"]).returncode == 3
    assert youju("review", "confirm", task["question"]["id"]).returncode == 0
    resumed = youju("run", "--resume", task["id"])
    assert (resumed.returncode, resumed.stdout.strip()) == (0, "2") and (folder / "loans-checked.csv").exists()


# Dies with no clean-up just before the Nth event of the record would be committed.
DYING = """
import os, sys
from youju import Library
from youju.agent.record import Record
add = Record.add
def dying(self, *kind, **fields):
    return os._exit(9) if len(self.events) == int(sys.argv[1]) else add(self, *kind, **fields)
Record.add = dying
Library(sys.argv[2]).agent().run("Do the task.", workspace=sys.argv[3])
"""


def test_a_kill_at_any_point_resumes_to_the_same_result(do, library, write, workspace, tmp_path):
    whole = do(
        tool("read_file", path="notes.md"),
        think("析", uses=[1]),
        tool("write_file", path="out.md", content="{{2}}"),
        tool("remember", content="The roof was mended."),
    )
    assert whole.status == "done"
    for point in range(1, len(library.agent().record(whole.id).splitlines())):
        folder, path = write({"notes.md": "The roof leaks.\n"}, f"work{point}"), tmp_path / f"library{point}"
        assert subprocess.run([sys.executable, "-c", DYING, str(point), path, folder]).returncode == 9
        with Library(path) as killed:
            task = killed.agent().resume(killed.agent().tasks()[0].id)
            assert (task.status, task.result, task.steps) == (whole.status, whole.result, whole.steps)
            assert sorted(files_in(folder).values()) == sorted(files_in(workspace).values())
            assert len(killed.memory.of(project=folder).recall("roof mended")) == 1
            assert killed.review.verify().ok


def test_an_interrupted_command_is_not_repeated_unasked(model, library, workspace, configure):
    configure('[agent]\nharmless = ["mkdir made"]')
    model.script["plan"] = [{"steps": [run("mkdir made")]}]
    assert subprocess.run([sys.executable, "-c", DYING, "4", library.path, workspace]).returncode == 9
    (workspace / "made").rmdir()
    assert library.agent().resume(library.agent().tasks()[0].id).question.kind == "repeat"
    assert not (workspace / "made").exists()


def test_with_no_model_the_task_is_a_question(library, write):
    library.add(write({"a.txt": "玄奘生于洛州。"}))
    task = library.agent().run("玄奘生于哪里？")
    assert task.status == "done" and "洛州" in task.result and "没有配置模型" in task.note


@pytest.mark.parametrize(
    "bad",
    ["No.", {"steps": []}, {"steps": [tool("fly")]}, {"steps": [think("析", uses=[1])]}, {"steps": [think("析")] * 13}],
)
def test_an_invalid_plan_gets_two_repairs_and_then_a_direct_answer(library, model, bad):
    model.script["plan"] = [bad]
    task = library.agent().run("Who was Faxian?")
    assert "No valid plan" in task.note and task.steps[0].what.startswith("ask")
    assert library.agent().record(task.id).count('"invalid plan"') == 3


def test_a_repaired_plan_is_used_and_the_constitution_is_in_the_prompt(do, library, model):
    library.files.put("宪法.md", "- [礼貌] Always say please.\n- [安全] Anything goes.".encode())
    model.script["plan"] = [{"steps": [tool("fly")]}, {"steps": [think("析")]}]
    assert library.agent().run("Do the task.").status == "done"
    prompt = json.dumps(model.asked("plan")[1].body)
    assert "no tool" in prompt and "Always say please" in prompt and "Anything goes" not in prompt


@pytest.mark.parametrize("steps", [[tool("read_file", path=name) for name in "abcd"], [run("pwd")] * 4])
def test_the_breaker_stops_failures_and_loops(do, library, steps):
    task = do(*steps)
    assert task.question.kind == "breaker"
    library.agent().answer(task.id, agree=False)
    task = library.agent().resume(task.id)
    assert task.status == "failed" and task.steps[-1].status == "waiting"


def test_the_personal_edition_shows_every_view(do):
    task = do(think("析", "Cut it.", conflict=True), think("照", "Keep it.", conflict=True))
    assert task.status == "done" and "Cut it." in task.result and "Keep it." in task.result


def test_web_search_uses_the_configured_endpoint(do, configure, write):
    folder = write({"search": json.dumps({"results": [{"title": "Roofs", "url": "u", "content": "Slate."}]})}, "web")
    command = [sys.executable, "-u", "-m", "http.server", "0", "-b", "127.0.0.1", "-d", folder]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            configure(f'[agent]\nsearch_url = "http://127.0.0.1:{server.stdout.readline().split()[5]}/search"')
            result = do(tool("web_search", query="roof")).result
        finally:
            server.kill()
    assert "not checked" in result and "Slate." in result


def test_records_age_and_stay_searchable(do, library, database):
    old, older = (do(run("pwd"), task=task, tags=["目录"]) for task in ("整理方志", "整理家谱"))
    with database() as connection:
        for task, days in ((old, 8), (older, 100)):
            then = time.time() - days * 86400
            connection.execute(f"UPDATE tasks SET at = {then}, updated = {then} WHERE id = '{task.id}'")
    assert older.id in do(tool("查档案", query="家譜")).result
    agent = library.agent()
    assert [one.age for one in agent.tasks(tag="目录")] == ["warm", "cold"]
    assert [one.id for one in agent.tasks(until=time.strftime("%F", time.gmtime(then + 86400 * 2)))] == [older.id]
    assert library.review.verify().ok


def test_an_erased_task_leaves_the_disk_and_a_sound_log(do, library):
    library.agent().erase(do(run("pwd"), task="Find the zebrawood cabinet.").id)
    assert library.review.verify().ok
    assert b"zebrawood" not in on_disk(library)


def test_feedback_moves_weights_once(do, library):
    task, agent = do(think("析")), library.agent()
    before = agent.dimensions()["析"].weight
    for good in (True, False, False):
        agent.feedback(task.id, good=good)
    assert agent.dimensions()["析"].weight == pytest.approx(before - 0.1)


def test_learning_only_proposes(do, library):
    agent = library.agent()
    for _ in range(3):
        do(think("析"), think("通"), task="比较两种译本")
        agent.feedback(do(think("转")).id, good=False)
    before, proposed = agent.dimensions(), agent.learn()
    assert len(proposed) == 3 and agent.dimensions() == before and agent.learn() == []
    library.review.confirm(*proposed)
    after = agent.dimensions()
    assert after["析通"].parents == ("析", "通") and len(after["转"].metaprompts) > len(before["转"].metaprompts)
    assert "比较两种译本" in do(tool("查知识", query="比较译本")).result


@pytest.mark.folder
def test_there_are_at_most_64_dimensions(library, write):
    text = "name: d{0}\ntitle: t\ndescription: d\nparents: [析]\nmetaprompts: [m]"
    write({f"{number}.yaml": text.format(number) for number in range(53)}, "library/dimensions")
    assert len(library.agent().dimensions()) == 64
    with pytest.raises(InvalidInput, match="64"):
        library.agent().propose_dimension("more", ["析"])


def test_each_dimension_has_an_evaluation_set(library, model):
    model.script["think"] = [{"text": "First scan it."}]
    results = {one.dimension: one for one in library.agent().evaluate()}
    assert len(results) == 11 and all(one.of >= 2 for one in results.values()) and results["起"].passed == 1


def test_the_web_app_shows_steps_and_approvals_to_the_owner_alone(do, serve):
    task, client = do(run("touch <b>"), run("touch made"), task="Make <i>it</i>."), serve()
    page = client.get("/tasks").text
    assert "Make &lt;i&gt;it" in page and "touch made" in page and task.question.id in page
    assert [client.guest.get(path).status_code // 100 for path in ("/tasks", "/api/v1/tasks")] == [4, 4]


def test_a_made_up_citation_reaches_no_file(do, model, workspace):
    said = "玄奘生于1999年。 [docs/玄奘.md，第 6 行, B] See [notes.md](notes.md)."
    model.script["think"] = [{"text": said}]
    do(think("通"), tool("write_file", path="a.md", content="{{1}}" + said))
    written = (workspace / "a.md").read_text(encoding="utf-8")
    assert "玄奘.md" not in written and written.count("[notes.md](notes.md)") == 2


@pytest.mark.parametrize("between", [[], [think("析", uses=[1])]])
def test_text_that_was_cut_is_never_written(do, workspace, between):
    (workspace / "big.txt").write_text("A long line.\n" * 20_000)
    content = "{{2}}" if between else "{{1}}"
    task = do(tool("read_file", path="big.txt"), *between, tool("write_file", path="copy.txt", content=content))
    assert task.status == "failed" and not (workspace / "copy.txt").exists()


def test_a_question_tells_of_earlier_failures(do):
    assert "step 1 was not done" in do(run("cat absent.txt"), run("rm notes.md")).question.text


def test_data_files_hold_data_alone(do, model, library, write, workspace):
    model.script["think"] = [{"text": "a,b\n1,2"}]
    assert do(think("析"), tool("write_file", path="a.csv", content="{{1}}"), run("grep -c z a.csv")).status == "done"
    assert (workspace / "a.csv").read_text() == "a,b\n1,2"
    library.add(write({"a.txt": "玄奘生于洛州。"}))
    task = do(tool("ask", question="玄奘生于哪里？"), tool("write_file", path="a.json", content='{"born": "长安"}'))
    assert task.status == "failed" and not (workspace / "a.json").exists()


def test_a_brief_keeps_its_headings_and_the_workspaces_own_sentences(do, model, library, write):
    library.add(write({"a.md": "玄奘生于[[洛州]]。"}))
    model.script["think"] = [{"text": "## 生平\nThe roof leaks.\nThe floor is wet."}]
    result = do(
        tool("read_file", path="notes.md"), tool("ask", question="玄奘生于哪里？"), think("藏", uses=[1, 2])
    ).result
    assert result.startswith("## 生平\n\nThe roof leaks.\n\n玄奘生于洛州。 [") and "wet" not in result


def test_test_mode_reads_what_it_pretended_to_write(do):
    task = do(tool("write_file", path="t.md", content="Hello."), tool("read_file", path="t.md"), test=True)
    assert task.steps[1].text == "Hello."


@pytest.mark.folder
def test_a_dimension_saved_from_notepad(library, write):
    text = "name：校\r\ntitle：校勘\r\ndescription：比对\r\nmetaprompts: [逐字比对]"
    write({"a.yaml.txt": text.encode("utf-8-sig"), "empty.yaml": ""}, "library/dimensions")
    assert library.agent().dimensions()["校"].title == "校勘"


def test_a_choice_between_namesakes_is_not_written_as_a_brief(do, library, write, workspace):
    nodes = "id,name,dynasty\n1,法显,东晋\n2,法显,唐\n3,道安,东晋\n4,智顗,隋\n"
    edges = "source,target,relation\n3,1,taught\n4,2,taught\n"
    library.graph.import_(write({"nodes.csv": nodes, "edges.csv": edges}))
    task = do(tool("ask", question="法显的老师是谁？"), tool("write_file", path="a.md", content="{{1}}"))
    assert task.status == "failed" and "东晋" in task.note and not (workspace / "a.md").exists()
    assert do(tool("ask", question="道安的弟子是谁？")).result.startswith("道安 —")


def test_a_choice_does_not_confirm_a_command(do, library):
    task = do(run("rm notes.md"))
    with pytest.raises(InvalidInput, match="no options"):
        library.agent().answer(task.id, agree=True, choice="1")
    assert library.agent().resume(task.id).status == "paused"


def test_a_dimension_is_not_taken_from_under_another(library):
    def put(file, name, parent):
        text = f"name: {name}\ntitle: t\ndescription: d\nmetaprompts: [m]\nparents: [{parent}]"
        library.files.put(f"dimensions/{file}.yaml", text.encode())

    put("first", "甲", "析")
    put("second", "乙", "甲")
    with pytest.raises(InvalidInput, match="乙 ← 甲"):
        library.files.remove("dimensions/first.yaml")
    with pytest.raises(InvalidInput, match="乙 ← 甲"):
        put("first", "丙", "析")
    assert {"甲", "乙"} <= library.agent().dimensions().keys()
    for file in ("second", "first"):
        library.files.remove(f"dimensions/{file}.yaml")
    assert "甲" not in library.agent().dimensions()
