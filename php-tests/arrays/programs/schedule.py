"""Decides when a program evaluates, checks and lets go of its arrays, on all of which the engine's choices depend.

An action is ["call", STEP, SUBJECT, METHOD, ARGUMENTS], ["eval", STEP], ["check", STEP, ANSWER] or ["drop", STEP].
"""

import numpy as np

from .program import NAME_OF, Program, Step, text


def answer(step: Step) -> dict:
    value = step.value
    tolerance = None if step.tolerance is None else text(np.broadcast_to(step.tolerance, value.shape).tobytes())
    return dict(dtype=NAME_OF[value.dtype], shape=value.shape, bytes=text(value.tobytes()), tolerance=tolerance)


def with_drops(actions: list, steps: list[Step]) -> list:
    """Each array goes right after its last use, as a temporary of a PHP expression does."""
    backwards, used_later = [], set()
    for action in reversed(actions):
        kind, number = action[:2]
        uses = {number, *(steps[number].reads if kind == "call" else [])}
        backwards += [["drop", last] for last in sorted(uses - used_later)] + [action]
        used_later |= uses
    return backwards[::-1]


def schedule(p: Program) -> list:
    p.restart_structure("schedule")
    drops, evals, extra_checks = p.chance(0.8), p.pick(0, 0, 0, 1, 3), p.pick(0, 0, 1, 2, 4)
    read = {number for step in p.steps for number in step.reads}
    actions, last_checks = [], []
    for number, step in enumerate(p.steps):
        actions.append(["call", number, *step.call])
        if p.chance(evals / len(p.steps)):
            earlier = p.pick(number, number, p.pick(*range(number + 1)))
            checks_now = p.chance(0.3) and p.steps[earlier].has_answer
            actions.append(["check", earlier, answer(p.steps[earlier])] if checks_now else ["eval", earlier])
        if (p.chance(extra_checks / len(p.steps)) or step.is_kept or number not in read) and step.has_answer:
            last_checks.append(["check", number, answer(step)])
    p.structure.shuffle(last_checks)
    return with_drops(actions + last_checks, p.steps) if drops else actions + last_checks
