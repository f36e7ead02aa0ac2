"""A draft's directives, without those that its cluster refuses."""

from dataclasses import replace
from typing import NamedTuple

from assistant.drafting.plan import Plan
from assistant.drafting.script import for_cluster, header_lines
from assistant.jobs.read import read_script, stated_by
from assistant.jobs.spec import JobSpec
from assistant.sites.refused_options import refused_in, with_replacements, without_option


class Directives(NamedTuple):
    plan: Plan
    """Without the defaults that could not be written, and with a word on each replacement."""
    spec: JobSpec
    """What the lines say."""
    lines: list[str]


def directives_of(plan: Plan, further: list[str]) -> Directives:
    """A refused option stays only if the person asked for it, so that the check refuses the job."""
    cluster, spec = plan.cluster, for_cluster(plan.cluster, plan.spec)
    lines = [*header_lines(cluster, spec), *further]
    if not cluster.refuses:
        return Directives(plan, spec, lines)
    before = read_script("".join(f"{line}\n" for line in lines), cluster.scheduler)
    script, replaced = with_replacements(before, cluster)
    for refused in reversed(refused_in(script, cluster)):
        fields = stated_by(refused.option, cluster.scheduler).keys() & spec.stated().keys()
        if fields and fields <= plan.assumed.keys() and not refused.rule.instead:
            script, plan = (
                without_option(script, refused.option),
                plan.stating(**dict.fromkeys(fields)),
            )
    changed = {name: value for name, value in script.spec if getattr(before.spec, name) != value}
    plan = replace(plan, warnings=(*plan.warnings, *(each.told(cluster) for each in replaced)))
    return Directives(plan, spec.replace(**changed), script.text.splitlines())
