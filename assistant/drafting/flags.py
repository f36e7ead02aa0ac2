"""A request from values as they are typed, such as `4h` and `32G`, by the field that each fills."""

import re
from typing import TYPE_CHECKING, Any

from assistant.errors import BatchmateError

if TYPE_CHECKING:
    from assistant.jobs.request import JobRequest
    from assistant.sites.catalogue import Site

AMOUNT_WORDS = {"max": "most", "all": "all_of_node"}
_AMOUNTS = {
    "time_min": "time",
    "gpus": "gpus",
    "cpus_per_task": "cpus",
    "mem_per_node_mb": "memory",
}
_EXCLUSIVE = (
    {
        "mem_per_node_mb": "--mem",
        "mem_per_cpu_mb": "--mem-per-cpu",
        "mem_per_gpu_mb": "--mem-per-gpu",
    },
    {"gpus": "--gpus", "gpus_per_node": "--gpus-per-node", "gpus_per_task": "--gpus-per-task"},
    {"array": "--array", "sweep": "--sweep or --each"},
    {"conda_env": "--conda", "venv": "--venv", "uv": "--uv", "pixi": "--pixi"},
)


def given(flags: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in flags.items() if value not in (None, ())}


def runs_lsf(site: "Site | None", cluster: str | None) -> bool:
    """Whether that cluster does, or with none named, every one of the site's."""
    if not (site and site.clusters):
        return False
    meant = [site.cluster(cluster)] if cluster else site.clusters
    return all(each.scheduler == "lsf" for each in meant)


def minutes_in(text: str, *, lsf: bool) -> int:
    """A time given in a flag. Slurm reads `30:00` as minutes and seconds, and LSF as hours."""
    from assistant.jobs.units import parse_duration_min

    _need_unit(text, "90m or 4h")
    time_min = parse_duration_min(text)
    if not lsf and (clock := re.fullmatch(r"\s*(\d+):(\d+)\s*", text)):
        first, second = clock.groups()
        raise BatchmateError(
            f"{first}:{second} could be hours or minutes. Write {first}:{second}:00 for hours, "
            f"or 0:{first}:{second} for minutes."
        )
    return time_min


def read_request(flags: dict[str, Any], *, lsf: bool) -> "JobRequest":
    from assistant.drafting.work_flags import work_from
    from assistant.jobs.request import JobRequest

    values = work_from(given(flags))
    for field, amount in _AMOUNTS.items():
        if word := AMOUNT_WORDS.get(str(values.get(field)).lower()):
            values[word] = (*values.get(word, ()), amount)
            del values[field]
    for rivals in _EXCLUSIVE:
        if (
            len(
                names := [
                    flag for field, flag in rivals.items() if values.get(field, False) is not False
                ]
            )
            > 1
        ):
            raise BatchmateError(f"{' and '.join(names)} exclude each other. Give one of them.")
    if values.get("gpu_mem_mb", "").lower() == "most":
        values |= {"gpu_mem_mb": None, "most_gpu_mem": True}
    if "time_min" in values:
        values["time_min"] = minutes_in(values["time_min"], lsf=lsf)
    return JobRequest(**{name: _read(name, value) for name, value in given(values).items()})


def _read(field: str, value: Any) -> Any:
    from assistant.jobs.units import parse_size_mb

    if field.endswith("_mb"):
        _need_unit(value, "32G or 500M")
        return parse_size_mb(value)
    if field == "model_params_b":
        return _billions(value)
    return value


def _need_unit(text: str, examples: str) -> None:
    if text.strip("0 ") and text.strip().replace(".", "").isdigit():
        raise BatchmateError(f"{text[:40]} needs a unit. Write it like {examples}.")


def _billions(text: str) -> float:
    scale = {"m": 0.001, "b": 1, "t": 1000}
    try:
        return float(text[:-1]) * scale[text[-1:].lower()]
    except (ValueError, KeyError):
        raise BatchmateError(
            f"Cannot read {text[:40]!r} as a model's size. Write it like 8B or 350M."
        ) from None
