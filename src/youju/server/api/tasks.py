"""Routes for the agent's tasks. None starts one: a task has a workspace, which is the terminal's to give."""

from fastapi import APIRouter, Request, Response

from youju.agent.record import Task
from youju.server.api.common import Body, Text, as_json, library_of

router = APIRouter(prefix="/tasks")


class Reply(Body):
    agree: bool
    choice: Text = ""
    question: Text


@router.get("", response_model=list[Task])
def tasks(
    request: Request, query: Text = "", tag: Text = "", since: Text = "", until: Text = "", limit: int = 20
) -> Response:
    return as_json(library_of(request).agent().tasks(query, tag=tag, since=since, until=until, limit=limit))


@router.get("/{task_id}", response_model=Task)
def task(request: Request, task_id: Text) -> Response:
    return as_json(library_of(request).agent().task(task_id))


@router.post("/{task_id}/answer", response_model=Task)
def answer(request: Request, task_id: Text, body: Reply) -> Response:
    """Answers the question with this id, and lets the task go on."""
    agent = library_of(request).agent()
    agent.answer(task_id, agree=body.agree, choice=body.choice, question_id=body.question)
    return as_json(agent.resume(task_id))
