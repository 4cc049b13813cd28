"""A panel's answers as HTML, or the error that stands in for them."""

from wayworks.common.errors import InputError
from wayworks.terminal.report.plan_staff import orders
from wayworks.terminal.studio.address import Address
from wayworks.terminal.studio.figures import advice, floor, measures, reports
from wayworks.terminal.studio.figures.calls import Call
from wayworks.terminal.studio.figures.jobs import Answers
from wayworks.terminal.studio.figures.panels import PANELS
from wayworks.terminal.studio.project import Project
from wayworks.terminal.studio.rendering import render
from wayworks.terminal.studio.wording import Problem

_TOOLS = {
    "inner_report": reports.inner_report,
    "levels_of": floor.levels_of,
    "measures": measures,
    "next_steps": advice.next_steps,
    "orders": orders,
    "problem_of": lambda answer: Problem.of(answer) if isinstance(answer, InputError) else None,
}


def panel_html(
    name: str, project: Project, address: Address, calls: tuple[Call, ...], answers: Answers
) -> str:
    if answers and isinstance(answers[0], InputError):
        return problem_html(answers[0], address, calls[0].command)
    template = f"panels/{PANELS[name].template}.html"
    return render(
        template, panel=name, project=project, address=address, calls=calls, results=answers, **_TOOLS
    )


def problem_html(error: InputError, address: Address, command: str = "forecast") -> str:
    return render("panels/problem.html", problem=Problem.of(error, command), address=address)
