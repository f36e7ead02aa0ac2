"""From `site init` to `site confirm`: nothing is in effect before, and nothing is overwritten."""

import json
import runpy
import sys
from pathlib import Path

import pytest

from assistant.onboarding.discover import write_discovered
from assistant.onboarding.proposing.proposal_file import read_proposal
from assistant.sites.catalogue import Cluster
from assistant.sites.load import load_site

PAGE = """\
# {name}

{name} is a cluster for everybody.

## Partitions

| Partition | Nodes | Cores per node | GPUs | Time limit | Jobs |
| --- | --- | --- | --- | --- | --- |
| short | 10 | 64 | | {time} | 5 |
| gpu | 2 | 32 | 4x A100 | 1 day | |
"""
SCRIPT = "#!/bin/bash\n#SBATCH -p short\n#SBATCH -t 9:00:00\nhostname\n"


def page(name="Orion", time="4 hours"):
    return {f"clusters/{name.lower()}.md": PAGE.format(name=name, time=time)}


@pytest.fixture
def site(run, tree, tmp_path):
    run("site", "init", tmp_path / "s", "--docs", tree(page()), "--url", "https://example.org/")
    return tmp_path / "s"


def edit(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


def test_a_proposal_takes_effect_when_it_is_confirmed(run, site):
    (cluster,) = read_proposal(site).clusters
    for entry in (*cluster.nodes, *cluster.partitions, *cluster.partitions[0].limits):
        assert not entry.verified
        assert entry.source.startswith("https://example.org/clusters/orion")
    assert '"Jobs" is "5". Running jobs, or' in (site / "proposed.yaml").read_text()
    assert not load_site(site).clusters
    run("check", "--site", site, "-", stdin=SCRIPT)

    assert "orion/gpu" in run("site", "confirm", site, "--all").output
    assert "verified" not in (site / "site.yaml").read_text()
    assert "time-over-limit" in run("check", "--site", site, "-", stdin=SCRIPT, code=1).output
    assert (
        "--partition=gpu"
        in run("draft", "--site", site, "--gpus", 1, "--command", "hostname").output
    )
    run("site", "check", site, "--offline")


def test_entries_are_confirmed_one_by_one_with_their_nodes(run, site):
    assert "orion/gpu" in run("site", "confirm", site, "orion/gpo", code=2).output
    run("site", "confirm", site, code=2)
    run("site", "confirm", site, "orion/gpu")
    assert [kind.name for kind in load_site(site).clusters[0].nodes] == ["gpu"]
    run("site", "update", site)
    assert [each.name for each in read_proposal(site).clusters[0].partitions] == ["short"]
    run("site", "confirm", site, "orion")
    assert load_site(site).clusters[0].partition("short").nodes == ("short",)


def test_the_admins_words_stay(run, site, tree):
    edit(site / "proposed.yaml", "time: 4 hours", "time: 5 hours")
    tree(page(time="6 hours"))
    assert "has your edits" in run("site", "update", site).output
    run("site", "confirm", site, "--all")
    edit(site / "site.yaml", "time: 5 hours", "time: 7 hours  # agreed in May")
    mine = (site / "site.yaml").read_text()
    assert "Left as site.yaml has them" in run("site", "confirm", site, "--all").output
    (site / "proposed.yaml").unlink()
    run("site", "update", site)
    assert "site.yaml and the page differ on `time`" in (site / "proposed.yaml").read_text()
    assert (site / "site.yaml").read_text() == mine


def test_the_scheduler_knows_better(run, site):
    with (site / "site.yaml").open("a") as file:
        file.write("clusters: [{name: orion, scheduler: slurm}]\n")
    write_discovered(site, {"orion": Cluster(name="orion", scheduler="slurm")})
    assert "read from its scheduler" in run("site", "confirm", site, "--all", code=2).output
    run("site", "update", site)
    assert "has no proposed.yaml" in run("site", "confirm", site, "--all", code=2).output


def test_several_clusters_and_a_retired_one(run, site, tree):
    lsf = PAGE.format(name="Lyra", time="1h") + "\n```\n#BSUB -q short\n```\n"
    old = PAGE.format(name="Vega", time="1h").replace("is a cluster for everybody", "is retired")
    loose = "# Limits\n\n| Queue | Time limit |\n| - | - |\n| long | 9 days |\n"
    slurm = PAGE.format(name="Orion", time="1h") + "\n```\n#SBATCH -p short\n```\n"
    tree(
        {
            "clusters/lyra.md": lsf,
            "clusters/vega.md": old,
            "clusters/orion.md": slurm,
            "limits.md": loose,
        }
    )
    run("site", "update", site)
    found = {cluster.name: cluster.scheduler for cluster in read_proposal(site).clusters}
    assert found == {"lyra": "lsf", "orion": "slurm", "unplaced-limits": "slurm"}
    assert "unknown cluster" in run("site", "confirm", site, "--all", code=2).output
    assert not load_site(site).clusters


def test_pages_that_disagree_must_be_settled(run, site, tree):
    tree({"faq.md": "# Limits\n\n| Partition | Time limit |\n| - | - |\n| short | 2 hours |\n"})
    run("site", "update", site)
    assert "two values for `time`" in run("site", "confirm", site, "--all", code=2).output


def test_a_pages_text_stays_text(run, site, tree):
    tree(page(time="4 \x1b[2J\u2028contacts: [{address: x}] \uffff 5"))
    assert "\x1b" not in run("site", "update", site).output
    assert not read_proposal(site).contacts


def test_a_faulty_edit_is_named_with_its_line(run, site):
    edit(site / "proposed.yaml", "4 hours", "4")
    assert "needs a unit" in run("site", "confirm", site, "--all", code=2).output


@pytest.mark.parametrize(
    "rows",
    [
        "{% for p in data.queues %}\n| {{ p.name }} | {{ p.size }} | 8 |\n{% endfor %}",
        "| short | {{ short_size }} | 8 |",
    ],
)
def test_a_table_that_code_fills_in_is_listed(run, site, tree, rows):
    text = f"# Sizes\n\n| Partition | Nodes | Cores |\n| - | - | - |\n{rows}\n"
    tree({"sizes.md": text, "howto.md": f"# Templates\n\nWrite:\n\n```\n{text}```\n"})
    run("site", "update", site)
    written = (site / "proposed.yaml").read_text()
    assert "sizes.md: a template fills in a table here" in written
    assert "howto.md" not in written


BUILT = {
    "mkdocs": """<nav class="md-nav">Home</nav><main><article class="md-content__inner md-typeset">
<h1 id="q">Queues<a class="headerlink" href="#q">&para;</a></h1><div class="md-typeset__table">
<table><thead><tr><th>Partition</th><th>Cores<br>per node</th><th>Time limit</th></tr></thead>
<tbody><tr><td><code>short</code></td><td>64<sup id="fnref:1"><a href="#fn:1">1</a></sup></td>
<td>4 hours</td></tr></tbody></table></div></article></main>""",
    "sphinx": """<div role="main"><section id="q"><h1>Queues<a class="headerlink">¶</a></h1>
<table class="docutils"><caption><span class="caption-text">Limits</span></caption>
<thead><tr><th class="head"><p>Partition</p></th><th class="head"><p>Cores per node</p></th>
<th class="head"><p>Time limit</p></th></tr></thead><tbody><tr><th class="stub"><p>
<code class="docutils literal"><span class="pre">short</span></code></p></th><td><p>64
<a class="footnote-reference brackets" href="#f"><span class="fn-bracket">[</span>1<span
class="fn-bracket">]</span></a></p></td><td><p>4 hours</p></td></tr></tbody></table>
</section></div>""",
}


@pytest.mark.parametrize("generator", BUILT)
def test_a_built_site_is_read(run, tree, tmp_path, generator):
    docs = tree({"queues/index.html": f"<html><body>{BUILT[generator]}</body></html>"})
    run("site", "init", tmp_path / "s", "--docs", docs)
    (cluster,) = read_proposal(tmp_path / "s").clusters
    assert (cluster.partition("short").max_time_min, cluster.nodes[0].cores) == (240, 64)


@pytest.fixture
def score(tree, tmp_path, monkeypatch, capsys):
    def score(pages, lines):
        truth = tmp_path / "truth.jsonl"
        truth.write_text("\n".join(json.dumps({"page": min(pages)} | line) for line in lines))
        script = Path(__file__).parents[2] / "benchmarks" / "catalogue.py"
        monkeypatch.setattr(sys, "argv", ["catalogue.py", str(tree(pages)), str(truth)])
        runpy.run_path(str(script), run_name="__main__")
        return capsys.readouterr().out

    return score


def test_the_benchmark_counts_misses_and_wrong_values(score):
    line = {"thing": "partition", "name": "short"}
    lines = [
        line | {"field": "max_time_min", "value": 60, "alt_value": 240},
        line | {"field": "max_nodes", "value": 3},
    ]
    assert "Recall: 1 of 2 (50%)\nPrecision: 1 of 8" in score(page(), lines)


@pytest.mark.parametrize(("partition", "found"), [("short", 1), ("gpu", 0)])
def test_the_benchmark_knows_a_node_by_its_own_partition(score, partition, found):
    line = {"thing": "node", "name": "Thin", "field": "cores", "value": 64, "partition": partition}
    other = line | {"name": "Fat", "value": 1, "partition": "short"}
    assert f"Recall: {found} of 2" in score(page(), [line, other])
