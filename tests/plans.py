"""Steps of the plans that a scripted model returns."""


def tool(name, **args):
    return {"type": "tool", "tool": name, "args": args}


def run(command):
    return tool("run_command", command=command)


def think(dimension, task="Think.", **more):
    return {"type": "dimension", "dimension": dimension, "task": task, **more}


def exempt(step, risk="low"):
    return step | {"type": "exemption", "conditions": "once", "risk": risk, "mitigation": "a copy is kept"}


def amend(clauses, risk="low"):
    return {"type": "amendment", "clauses": clauses, "risk": risk}


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
