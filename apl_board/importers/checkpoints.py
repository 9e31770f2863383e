"""Checkpoints of one training run: their step, and not taking two of them for one."""

import re
from dataclasses import replace

from apl_board.importers.measurement import Measurement, Model

# As in step1000, global_step_500, checkpoint-500, iter_0005000 and step-50K; not Step-3.5-Flash.
_STEP = re.compile(
    r"(?<![a-z])(?:(?:global)?steps?|checkpoint|ckpt|iter(?:ation)?)[-_= ]?"
    r"(\d{1,3}(?:,\d{3}){1,3}|\d{1,12})(k?)(?![a-z\d]|\.\d)",
    re.IGNORECASE,
)
_STEP_TRAITS = ("step", "global_step", "checkpoint", "iteration")
_FEWEST_STEPS_IN_A_NAME = 10


def step_in(text: str) -> int | None:
    """The last training step that a revision, a path or a checkpoint's name gives."""
    found = _STEP.findall(text)
    return int(found[-1][0].replace(",", "")) * (1000 if found[-1][1] else 1) if found else None


def step_of(model: Model) -> int | None:
    """A name such as `out/checkpoint-500` may be a path, and one such as `step3` a brand."""
    named = step_in(model.name) or 0
    texts = [
        *(f"step={model.traits[key]}" for key in _STEP_TRAITS if key in model.traits),
        model.shown_as if model.local_path or _STEP.fullmatch(model.shown_as or "") else None,
        *model.traits.values(),
        model.local_path,
        model.name if named >= _FEWEST_STEPS_IN_A_NAME and model.name.count("/") == 1 else None,
    ]
    steps = (step_in(text) for text in texts if text)
    return next((step for step in steps if step is not None), None)


def with_step(measurement: Measurement) -> Measurement:
    if "step" in measurement.attributes or (step := step_of(measurement.model)) is None:
        return measurement
    return replace(measurement, attributes={**measurement.attributes, "step": step})
