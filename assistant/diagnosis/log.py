"""Diagnosing a log that was handed over, with the site's pages for what no cause knows."""

from assistant.diagnosis.explaining import from_ends
from assistant.diagnosis.log_input import LogText
from assistant.diagnosis.result import Diagnosis
from assistant.diagnosis.text import diagnose_text, undecided
from assistant.sites.catalogue import Site


def diagnose_log(site: Site | None, log: LogText, cluster: str | None = None) -> Diagnosis:
    named = site.cluster(cluster) if site and cluster else None
    diagnosis = diagnose_text(site, log.text, named) or undecided(site, log.text, named)
    if not diagnosis.decided:
        from assistant.diagnosis.site_pages import with_site_pages  # slow to load

        diagnosis = with_site_pages(diagnosis, site)
    return from_ends(diagnosis) if log.is_cut else diagnosis
