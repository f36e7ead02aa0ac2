"""Where the pages and catalogues of the bot's sites contradict their schedulers."""

from assistant.errors import BatchmateError
from assistant.onboarding.site_check import compare_site
from assistant.sites.catalogue import Site
from assistant.slack.report.history import safe, safe_url
from assistant.slack.report.results import Comparison, Contradiction


def compare(sites: list[Site], offline: bool) -> Comparison:
    """Whatever stands in the way is noted, so that the rest of the report is still made."""
    result = Comparison(compared=[], not_compared=[], contradictions=[])
    if not sites:
        result.not_compared.append("No site is configured. Name one with --site.")
    for site in sites:
        try:
            compared, problems, findings = compare_site(site, offline)
        except BatchmateError as error:
            result.not_compared.append(safe(f"{site.name} was not checked. {error}"))
            continue
        result.compared += compared
        result.not_compared += map(safe, problems)
        result.contradictions += [
            Contradiction(
                site=site.name,
                file=safe(str(finding.file)),
                line=finding.line,
                message=safe(finding.message),
                url=safe_url(finding.url),
            )
            for finding in findings
        ]
    return result
