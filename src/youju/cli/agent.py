"""Commands for the agent, its tasks and its dimensions."""

import sys
from typing import TYPE_CHECKING, Any

import click

from youju.cli.options import library_option, limit_option, open_library, reporting
from youju.cli.output import INCOMPLETE, PAUSED, one_line, print_json, shown, warn
from youju.language import say

if TYPE_CHECKING:
    from youju.agent.record import Question, Task
    from youju.library.agent import Agent

_MARKS = {"done": "✓", "failed": "✗", "refused": "⊘", "waiting": "·", "running": "…"}
_test_option = click.option(
    "--test",
    is_flag=True,
    help=say("Test mode: simulated tools, and a log of its own.", "测试模式：工具只作模拟，日志单独存放。"),
)


def _agent(test: bool = False) -> "Agent":
    return open_library().agent(test=test)


@click.command("run", help=say("Have the agent do a task, under its constitution.", "让智能体依照宪法完成一项任务。"))
@click.argument("task", nargs=-1)
@click.option(
    "--workspace",
    default=".",
    type=click.Path(),
    help=say("The folder that it may work in. Default: this one.", "它可以使用的文件夹，默认为当前目录。"),
)
@click.option("--resume", metavar="ID", help=say("Go on after a pause or a crash.", "在暂停或中断后继续。"))
@click.option("--choose", metavar="N", help=say("With --resume: the blend to take.", "配合 --resume：选用第几种取舍。"))
@click.option(
    "--tag", "tags", multiple=True, help=say("A word to find it by. May be repeated.", "便于查找的标签。可重复使用。")
)
@click.option(
    "--amend", is_flag=True, help=say("You ask it for an amendment to the constitution.", "由你提出，请它起草修宪案。")
)
@_test_option
@reporting
def run_command(
    task: tuple[str, ...], resume: str | None, choose: str | None, test: bool, as_json: bool, **options: Any
) -> int:
    if bool(task) == bool(resume) or (choose and not resume):
        raise click.UsageError(say("Give a task, or else --resume ID.", "请给出任务，或者使用 --resume 编号。"))
    agent = _agent(test)
    if resume and choose:
        agent.answer(resume, agree=True, choice=choose)
    done = agent.resume(resume) if resume else agent.run(" ".join(task), **options)
    while done.question and sys.stdin.isatty() and not as_json and _is_answered(agent, done.id, done.question):
        done = agent.resume(done.id)
    print_json(done) if as_json else _print_task(done, test)
    return {"done": 0, "paused": PAUSED}.get(done.status, INCOMPLETE)


def _is_answered(agent: "Agent", task_id: str, question: "Question") -> bool:
    """Asks at the terminal. Ctrl-C or Ctrl-D leaves the task paused."""
    click.echo(shown(question.text), err=True)
    agree, choice = True, ""
    try:
        if count := len(question.options):
            choice = str(click.prompt(say("Which", "请选择"), type=click.IntRange(1, count), err=True))
        else:
            agree = click.confirm(say("Allow it?", "是否允许？"), err=True)
    except click.Abort:
        click.echo(err=True)
        return False
    # By its id: the task may have been answered elsewhere meanwhile, and have come to another question.
    agent.answer(task_id, agree=agree, choice=choice, question_id=question.id)
    return True


def _print_task(task: "Task", test: bool = False) -> None:
    for step in task.steps:
        click.secho(f"{_MARKS[step.status]} {step.number}. {one_line(step.what)[:150]}", dim=True, err=True)
    click.echo(shown(task.result), nl=bool(task.result))
    if task.note:
        click.echo(shown(task.note), err=True)
    if question := task.question:
        click.echo(shown(question.text), err=True)
        again = f"youju run --resume {task.id}" + " --test" * test
        if question.options:
            decide = f"{again} --choose N"
        elif test:  # Its queue is in a library of its own.
            decide = say(f"at a terminal, {again}", f"在终端中运行 {again}")
        else:
            decide = f"youju review confirm {question.id}; {again}"
        warn(say(f"Paused for a person. To allow it: {decide}", f"已暂停，等待审定。如同意：{decide}"))
    else:
        click.secho(
            say(
                f"Task {task.id}: {task.status}, {task.tokens:,} tokens",
                f"任务 {task.id}：{task.status}，{task.tokens:,} 词元",
            ),
            dim=True,
            err=True,
        )


@click.group("tasks", help=say("Past tasks and their records.", "以往的任务及其文书。"))
@library_option
def tasks_command() -> None:
    pass


@tasks_command.command("list", help=say("Find tasks by words, tag and day.", "按关键词、标签和日期查找任务。"))
@click.argument("words", nargs=-1)
@click.option("--tag", default="", help=say("Only tasks with this tag.", "只看带此标签的任务。"))
@click.option("--since", default="", metavar="DAY")
@click.option("--until", default="", metavar="DAY")
@limit_option(20)
@_test_option
@reporting
def list_tasks(words: tuple[str, ...], test: bool, as_json: bool, **filters: Any) -> None:
    tasks = _agent(test).tasks(" ".join(words), **filters)
    lines = [one_line(f"{one.id}  {one.status:<9}  {one.input[:80]}") for one in tasks]
    print_json(tasks) if as_json else click.echo("\n".join(lines) or say("No such task.", "没有相符的任务。"))


@tasks_command.command("show", help=say("A task's steps and result.", "查看任务的步骤和结果。"))
@click.argument("task_id", metavar="ID")
@click.option("--record", is_flag=True, help=say("Its whole record, as JSON Lines.", "输出完整文书（JSON Lines）。"))
@_test_option
@reporting
def show(task_id: str, record: bool, test: bool, as_json: bool) -> None:
    if record:
        click.echo(_agent(test).record(task_id), nl=False)
    else:
        print_json(_agent(test).task(task_id)) if as_json else _print_task(_agent(test).task(task_id), test)


@tasks_command.command(
    "feedback",
    help=say("Praise or fault a task. It moves its dimensions' weights.", "给任务点赞或点踩，会调整所用维度的权重。"),
)
@click.argument("task_id", metavar="ID")
@click.argument("verdict", type=click.Choice(["good", "bad"]))
@library_option
def feedback(task_id: str, verdict: str) -> None:
    _agent().feedback(task_id, good=verdict == "good")
    click.echo(say("Noted.", "已记下。"))


@tasks_command.command("erase", help=say("Erase a task's record for good.", "彻底删除任务的文书。"))
@click.argument("task_id", metavar="ID")
@library_option
def erase(task_id: str) -> None:
    _agent().erase(task_id)
    click.echo(say("Erased.", "已彻底删除。"))


@tasks_command.command(
    "prefer", help=say("Show or set how clashing views are blended.", "查看或指定看法冲突时的取舍。")
)
@click.argument("blend", required=False, type=click.Choice(["理性优先", "感性优先", "并列呈现", "learnt"]))
@reporting
def prefer(blend: str | None, as_json: bool) -> None:
    agent = _agent()
    if blend:
        agent.prefer(None if blend == "learnt" else blend)
    liked = agent.preference()
    line = f"{liked.blend} {liked.confidence:.0%}" if liked else say("No preference yet.", "还没有偏好。")
    print_json(liked and liked._asdict()) if as_json else click.echo(line)


@click.group("dimensions", help=say("The agent's ways of thinking.", "智能体的认知维度。"))
@library_option
def dimensions_command() -> None:
    pass


@dimensions_command.command(
    "list", help=say("Each with its lineage, relations and weight.", "列出各维度的族谱、生克和权重。")
)
@reporting
def list_dimensions(as_json: bool) -> None:
    from youju.agent.catalogue import label, lineage

    known = _agent().dimensions()
    if as_json:
        print_json(list(known.values()))
    for name, one in () if as_json else known.items():
        relations = say(" generates {}, restrains {}", " 生 {}，克 {}").format(
            *(" ".join(names) or "—" for names in (one.generates, one.restrains))
        )
        click.echo(
            one_line(
                f"{one.weight:.1f} {label(one)} [{one.trigram or lineage(known, name)}]{relations}. "
                f"{say(one.description_en or one.description, one.description)}"
            )
        )


@dimensions_command.command("eval", help=say("Try dimensions on their evaluation sets.", "用各自的评估任务抽测维度。"))
@click.argument("names", nargs=-1)
@reporting
def evaluate(names: tuple[str, ...], as_json: bool) -> None:
    results = _agent().evaluate(*names)
    lines = [one_line(f"{one.dimension} {one.passed}/{one.of} {'; '.join(one.missed)}") for one in results]
    print_json(results) if as_json else click.echo("\n".join(lines))


@dimensions_command.command("propose", help=say("Propose a derived dimension, for review.", "提议一个派生维度，待审。"))
@click.argument("name")
@click.argument("description", default="")
@click.option("--from", "parents", multiple=True, required=True, metavar="DIMENSION")
@reporting
def propose(name: str, description: str, parents: tuple[str, ...], as_json: bool) -> None:
    _print_proposed([_agent().propose_dimension(name, parents, description)], as_json)


@click.command(
    "learn",
    help=say(
        "Propose metaprompts, dimensions and knowledge from past tasks.", "从以往的任务中提出元词、维度和知识草案。"
    ),
)
@reporting
def learn_command(as_json: bool) -> None:
    _print_proposed(_agent().learn(), as_json)


def _print_proposed(ids: list[str], as_json: bool) -> None:
    line = say(f"Waiting in `youju review`: {' '.join(ids)}", f"已在 `youju review` 中待审：{' '.join(ids)}")
    print_json(ids) if as_json else click.echo(line if ids else say("Nothing new to propose.", "没有新的提议。"))
