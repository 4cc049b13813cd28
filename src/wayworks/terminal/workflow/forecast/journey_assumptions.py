"""What a forecast assumed of journeys and processes, in sentences."""

import numpy as np

from wayworks.common.errors import counted, listed
from wayworks.terminal.layout import Process, Terminal
from wayworks.terminal.layout.journeys import Step
from wayworks.terminal.report.wording import capitalised
from wayworks.terminal.workflow.shared.study import Study


def describe_journeys(study: Study) -> list[str]:
    """Each journey's steps, and how people come by air."""
    terminal, habits = study.model.terminal, study.model.terminal.passengers
    sentences = [
        f"{capitalised(each.name)}: {', then '.join(map(_step, each.steps)) or 'no process'}."
        for each in terminal.journeys
    ]
    if habits.classes:
        usual = listed(f"{share:.0%} {name}" for name, share in habits.classes.items())
        sentences.append(f"Parties are {usual}{', unless their flight is in a group' * bool(habits.groups)}.")
    if study.arriving.height:
        sentences += _arrivals(study)
    if habits.call_forward_min:
        sentences.append(
            f"Those whose gate closes within {habits.call_forward_min} minutes are called forward."
        )
    if habits.crowding:
        sentences.append("Crowds slow walking, and a queue that outgrows its zone counts in the one before.")
    return sentences


def describe_processes(terminal: Terminal) -> list[str]:
    """Each one's capacity and limit."""
    return [
        f"{capitalised(each.name)} has {_capacity(terminal, each)}, and a limit of "
        f"{_either([facility.wait_min or each.wait_min for facility in each.facilities])} minutes."
        for each in terminal.processes
    ]


def _arrivals(study: Study) -> list[str]:
    arrivals, transfers = study.model.terminal.arrivals, study.model.terminal.transfers
    sentences = [
        f"People get off from {arrivals.first_off_min:g} minutes after the aircraft is on blocks, "
        f"{arrivals.off_per_min:g} a minute. They connect to flights that leave "
        f"{transfers.min_connect_min} to {transfers.max_connect_min} minutes after theirs is due, "
        "or else start airside."
    ]
    if unknown := study.arriving["delay_min"].null_count():
        early, late = np.quantile(study.delays_s, [0.1, 0.9]) / 60
        sentences.append(
            f"{counted(unknown, 'arrival')} have no estimated or actual time, so each run draws their delay: "
            f"80% of them from {early:+.0f} to {late:+.0f} minutes."
        )
    return sentences


def _step(step: Step) -> str:
    who = [f"{step.share:.0%}"] * (step.share < 1) + [listed(step.classes)] * bool(step.classes)
    notes = [" of ".join(who)] * bool(who) + [f"{step.fail_share:.0%} go on to {step.on_fail}"] * bool(
        step.on_fail
    )
    return f"{step.process} ({'; '.join(notes)})" if notes else step.process


def _capacity(terminal: Terminal, process: Process) -> str:
    facilities = process.facilities
    if process.kind == "belt":
        speeds = _either([each.bags_per_min for each in facilities])
        return f"{counted(len(facilities), 'belt')} at {speeds} bags a minute"
    servers = counted(
        sum(each.servers + each.fast_track_servers for each in facilities), terminal.server_noun(process)
    )
    if process is terminal.security:
        return f"{servers} at {_either([3600 / each.service_s for each in facilities])} passengers an hour"
    return f"{servers} at {_either([each.service_s for each in facilities])} seconds a passenger"


def _either(numbers: list[float]) -> str:
    distinct = [f"{number:.4g}" for number in sorted(set(numbers))]
    return " or ".join(distinct) if len(distinct) < 4 else f"{distinct[0]} to {distinct[-1]}"
