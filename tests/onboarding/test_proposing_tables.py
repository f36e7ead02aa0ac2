"""What is read from tables and lists of many shapes, and what is left for the admin."""

import random
import textwrap

import pytest

from assistant.documents.markdown import read_markdown
from assistant.onboarding.proposing.entries import cluster_of
from assistant.onboarding.proposing.records import records_in
from assistant.onboarding.proposing.subjects import subject_of

GB = 1024


def table(*rows):
    head, *body = rows
    return "\n".join(f"|{row}|" for row in (head, "|".join("-" * (head.count("|") + 1)), *body))


def subjects(text, heading="Hardware"):
    document = read_markdown(f"# Orion\n\n## {heading}\n\n{textwrap.dedent(text)}\n")
    found = (subject_of(record, "orion.md", "Orion") for record in records_in(document.blocks))
    return [each for each in found if each]


def said(subject):
    """Its figures on one line, with sizes in GB, and a `?` for each doubt."""
    words = [(field, value, "") for field, value in subject.node.items()]
    words += [(f"<{c.field}", c.value, f"/{c.per}" * (c.per != "job")) for c in subject.caps]
    shown = (
        f"{name.removesuffix('_mb').removesuffix('_min')}={v // GB if '_mb' in name else v}{per}"
        for name, v, per in words
    )
    return " ".join([*shown, *"?" * bool(subject.doubts)])


NODES = [
    ("Nodes|Processor|RAM", "12|2 x 64-core EPYC 7713|512 GB", "count=12 cores=128 memory=512"),
    ("CPU|Memory (GiB)", "Dual Xeon 6248 (20 cores each)|192", "cores=40 memory=192"),
    ("Qty|CPU|RAM", "3|2x Xeon 6248 (40 cores total)|1.5 TB", "count=3 cores=40 memory=1536"),
    ("Qty|CPU|RAM", "3|2x Xeon 6248 (40 cores)|1 TB", "count=3 memory=1024 ?"),
    ("Nodes|Sockets|Cores|RAM", "3|2|24|96G", "count=3 memory=96 ?"),
    ("Nodes|Sockets|Cores/socket|RAM", "3|2|24|96G", "count=3 cores=48 memory=96"),
    ("Nodes|CPUs/node|Cores/CPU|RAM/core (GB)", "3|2|24|4", "count=3 cores=48"),
    ("Nodes|Cores/Threads|Memory", "3|32/64|256 GB (8 GB/core)", "count=3 cores=32 memory=256"),
    ("Nodes|Cores|Memory", "3|32 (64 threads)|256/512 GB", "count=3 cores=32 ?"),
    ("Nodes|Cores|Memory", "40|5,120|256 GB", "count=40 memory=256"),
    ("Nodes|Sockets|Total cores|RAM", "90|2|64|256 GB", "count=90 cores=64 memory=256"),
    ("GPU type|VRAM", "NVIDIA A30|24 GB", "gpu_model=A30 gpu_memory=24"),
    ("Nodes|Total cores|Memory per node", "2|128|256 GB", "count=2 memory=256"),
    ("# of Nodes|Mem/Node", "8<sup>1</sup>|~180GB[^a]", "count=8 memory=180"),
    ("Nodes (cores/node)|Memory", "8 (48)|180 GB DDR4-3200", "count=8 cores=48 memory=180"),
    ("Nodes|GPUs", "2|4x A100 80GB", "count=2 gpus=4 gpu_model=A100 gpu_memory=80"),
    ("Nodes|GPUs", "2|NVIDIA L40S (8)", "count=2 gpus=8 gpu_model=L40S"),
    ("Nodes|GPUs", "2|4 NVIDIA Tesla V100-32GB", "count=2 gpus=4 gpu_model=V100 gpu_memory=32"),
    ("Nodes|GPUs", "2|Four AMD MI250X", "count=2 gpus=4 gpu_model=MI250X"),
    ("Nodes|GPUs", "2|NVIDIA A40 x 4", "count=2 gpus=4 gpu_model=A40"),
    ("Nodes|GPUs", "2|gpu:a40:3", "count=2 gpus=3 gpu_model=A40"),
    ("Nodes|GPUs", "2|8xH100 (80 GB each)", "count=2 gpus=8 gpu_model=H100 gpu_memory=80"),
    ("Nodes|GPUs", "2|2x RTX 2080 Ti", "count=2 gpus=2 gpu_model=RTX 2080 Ti"),
    ("Nodes|GPUs", "2|4x A100 (320 GB)", "count=2 gpus=4 gpu_model=A100 ?"),
    ("Nodes|Cores|GPUs", "2|64|2x A100 or 4x V100", "count=2 cores=64 ?"),
    ("Nodes|Cores|GPU type|GPU count", "2|64|NVIDIA T4|4", "count=2 cores=64 gpus=4 gpu_model=T4"),
    ("GPU type|GPUs/Node|VRAM/GPU (GB)", "a5000|4|24", "gpus=4 gpu_model=A5000 gpu_memory=24"),
    ("Model|Memory|GPUs per node", "H200|141 GB|8", "gpus=8 gpu_model=H200 gpu_memory=141"),
    ("RAM|GPU memory|GPU", "64 GB|16 GB|1 T4", "memory=64 gpus=1 gpu_model=T4 gpu_memory=16"),
    ("Node type|Specs", "a|96 cores, 2 TB RAM, 2x L4", "cores=96 memory=2048 gpus=2 gpu_model=L4"),
    ("Nodes|CPU/GPU", "1|2x 8-core Xeon + 4x T4", "count=1 cores=16 gpus=4 gpu_model=T4"),
    ("Nodes|CPU type|CPUs/node|Local disk", "9|6240|36|2 TB", "count=9 cores=36"),
    ("Node count|CPU cores|System memory", "9|2x32|1,024 GB", "count=9 cores=64 memory=1024"),
    ("No.|Slots|Real memory", "9|48|256000", "count=9 cores=48 memory=250"),
    ("Amount|Cores|Memory", "9|48|250G or 256000M", "count=9 cores=48 memory=250"),
    ("Nodes|Memory", "9; all shared|512 GB, 480 GB usable", "count=9 memory=512"),
    ("Nodes|CPU", "9|Xeon, 2 sockets, 20 cores/socket", "count=9 cores=40"),
    ("Nodes|CPU", "9|2x Xeon, 14 cores (total 28 cores)", "count=9 cores=28"),
    ("Nodes|Compute", "9|EPYC 7543 Nvidia A40", "count=9 gpu_model=A40"),
    ("GPU|GPU memory (GB)", "A40|48 GDDR6", "gpu_model=A40 gpu_memory=48"),
    ("GPU|GPU memory", "A100|4 x 40 GB", "gpu_model=A100 gpu_memory=40"),
    ("Nodes|GPUs per node (type)", "9|4 (V100)", "count=9 gpus=4 gpu_model=V100"),
    ("GPU|Cards per node", "A100|4", "gpus=4 gpu_model=A100"),
    ("Node type|Nodes", "a|3 nodes with 2 NVIDIA T4", "count=3 gpus=2 gpu_model=T4"),
    ("Node type|Details", "a|4x A100. Two are cut into 10 GB parts", "gpus=4 gpu_model=A100"),
    (" | ", "Fat nodes|2 TB memory/node; 64 cores/node", "cores=64 memory=2048"),
    ("Nodes|Sockets:Cores:Threads", "9|2:24:1", "count=9 cores=48"),
    ("Nodes|CPU", "9|Two 20-core Xeons", "count=9 cores=40"),
    ("Nodes|Specs", "9|32 CPUs, 1 TB, 2x T4", "count=9 cores=32 memory=1024 gpus=2 gpu_model=T4"),
    ("Nodes|Specs", "9|2x T4, 16 GB", "count=9 gpus=2 gpu_model=T4"),
    ("GPU|Count|Memory", "A100|12|40 GB", "gpu_model=A100 gpu_memory=40"),
    ("GRES|Details", "h100_1g.10gb|H100 with 10 GB of VRAM", None),
    ("Nodes|Cores|Memory|Remark", "2|32|128 GB|Login nodes", None),
    ("Node type|Cores per service unit|Memory per service unit", "a|16|64 GB", None),
    ("Field|Description", "Name|The model, here an A100 80GB", None),
    ("Nodes|Cores|Memory", "9|32-64|128 GB - 1 TB", None),
    ("Node type|Nodes|Cores|Memory", "Login|2|32|128 GB", None),
    ("Nodes|Cores|Wall time (s)", "2|256|310", None),
    ("Flavor|Cores per node|Memory", "small|2|8 GB", None),
    ("File system|Quota|Time limit", "scratch|10 TB|30 days", None),
]  # fmt: skip
LIMITS = [
    ("Time limit", "1-00:00:00", "<time=1440"),
    ("Max walltime (h)", "48", "<time=2880"),
    ("Max walltime", "48", "?"),
    ("Max walltime", "4:00", "?"),
    ("Run limit (hh:mm)", "4:00", "<time=240"),
    ("Max. run time", "1 day 12 hours", "<time=2160"),
    ("Max Duration", "72 hours (3 days)", "<time=4320"),
    ("Wall time", "two weeks", "<time=20160"),
    ("Wall time", "4h (8h for members)", "?"),
    ("Walltime default/max", "1h / 7d", "<default_time=60 <time=10080"),
    ("Max/default time", "7 days / 1 hour", "<default_time=60 <time=10080"),
    ("Default time|Max time", "30 min|unlimited", "<default_time=30"),
    ("Min time|Max time", "5 min|2 hr", "<time=120"),
    ("Nodes|Time limit", "1-16|1 day", "<nodes=16 <time=1440"),
    ("Nodes|Time limit", "16|1 day", "count=16 <time=1440"),
    ("Max nodes|Max cores per user", "4|1,024", "<nodes=4 <cpus=1024/user"),
    ("Max GPUs", "4 per job, 16 per user", "<gpus=4 <gpus=16/user"),
    ("GPUs/user|Memory/group", "8|2 TB", "<gpus=8/user <memory=2048/account"),
    ("Max memory per core|Max memory per node", "4 GB|200 GB", "<memory=200/node"),
    ("Max jobs", "20", "<running_jobs=20/user"),
    ("Jobs per user (queue)", "20", "<submitted_jobs=20/user"),
    ("Max time", "1h30m", "<time=90"),
    ("Jobs", "20", "?"),
    ("Max pending jobs", "20", "?"),
    ("Submitted jobs", "2/20", "?"),
    ("Max jobs in queue", "20", "<submitted_jobs=20/user"),
    ("Job limit", "2 running, 10 queued", "<running_jobs=2/user <submitted_jobs=10/user"),
    ("Hours of run time (default/max)", "2/12", "<default_time=120 <time=720"),
    ("Time limit (default)", "2 days (1 hour)", "<default_time=60 <time=2880"),
    ("Wall time", "Default: 1 hour, max: 2 days", "<default_time=60 <time=2880"),
    ("Wall time", "12 hours by default", "<default_time=720"),
    ("Max time", "3 days 00:00:00", "<time=4320"),
    ("Limits", "default walltime of 1 hour, max. 3 days", "<default_time=60 <time=4320"),
    ("Limits", "8 cores + 1 GPU/user, 6h max", "<cpus=8/user <gpus=1/user <time=360"),
    ("Limits", "idle sessions end after 2 hours", "?"),
    ("Max hardware per user", "6 nodes", "<nodes=6/user"),
    ("Job size", "2-32 nodes", "<nodes=32"),
    ("Limit per user (GPUs)", "6", "<gpus=6/user"),
    ("Cores per node (limit per user)", "48 (200)", "cores=48 <cpus=200/user"),
    ("Nodes|Max CPUs", "1|16", "<nodes=1 <cpus=16"),
    ("Max running jobs|Max queued jobs", "5|50", "<running_jobs=5/user <submitted_jobs=50/user"),
    ("Max running in queue/user", "5", "<running_jobs=5/user"),
    ("MaxJobsPU|MaxSubmitPU", "5|50", "<running_jobs=5/user <submitted_jobs=50/user"),
    ("Jobs running/submitted", "5/50", "<running_jobs=5/user <submitted_jobs=50/user"),
    ("MaxTRESPU", "cpu=64,gres/gpu=2,mem=1T", "<cpus=64/user <gpus=2/user <memory=1024/user"),
    ("Limits", "2 nodes per job; 8 GPUs per user", "<nodes=2 <gpus=8/user"),
    ("Max CPUs over all running jobs of a user", "500", "<cpus=500/user"),
    ("Cores per node|Memory per node", "64|240 GB", "cores=64 memory=240"),
    ("Cores|Memory|Max time", "64|240 GB|1h", "<time=60 ?"),
]  # fmt: skip


@pytest.mark.parametrize(("head", "row", "expected"), NODES)
def test_a_row_of_hardware(head, row, expected):
    found = [said(each) for each in subjects(table(head, row, row)) if each.node]
    assert found == [expected] * 2 * bool(expected)


@pytest.mark.parametrize(("head", "row", "expected"), LIMITS)
def test_a_row_of_limits(head, row, expected):
    (found,) = subjects(table(f"Partition|{head}", f"`short` (default)|{row}"), "Running jobs")
    assert (found.partitions, found.is_default, said(found)) == (("short",), True, expected)


def test_a_transposed_table():
    text = table("Queue|short|long", "Max time|2 h|5 days", "Max nodes|8|-")
    assert [(each.partitions, said(each)) for each in subjects(text)] == [
        (("short",), "<time=120 <nodes=8"),
        (("long",), "<time=7200"),
    ]


@pytest.mark.parametrize(
    "text",
    [
        table("Limit|Value", "Longest run time|2 days", "Most CPUs per user|96"),
        table(" | ", "Time limit|2 days", "CPUs per user|96"),
        "- **Time limit**: 2 days\n- CPUs per user: 96",
        "Time limit\n: 2 days\n\nCPUs per user\n: 96",
    ],
)
@pytest.mark.parametrize("heading", ["The long partition", "Partitions\n### long\n#### Job limits"])
def test_a_heading_names_the_partition(text, heading):
    (found,) = subjects(text, heading)
    assert (found.partitions, said(found)) == (("long",), "<time=2880 <cpus=96/user")


def test_a_table_is_read_once_whatever_the_length_of_its_rows():
    text = table("Queue|Time limit|Notes", "a|1h|", f"b|2h|{'words ' * 50}", "c|3h|")
    assert [each.name for each in subjects(text)] == ["a", "b", "c"]


def test_tabs_name_partitions_and_their_nodes():
    hardware = table("Count|Cores per node|GPU", "4|32|2x A40", "2|64|4x H100")
    tab = f"{table('Limit|Value', 'Time limit|1 day')}\n\n{hardware}"
    found = subjects(f'=== "gpu"\n\n{textwrap.indent(tab, "    ")}', "Partitions")
    (partition,) = cluster_of("orion", "slurm", found).partitions
    assert (partition.name, partition.max_time_min, len(partition.nodes)) == ("gpu", 1440, 2)


def test_merged_cells_and_a_header_of_two_lines():
    found = subjects(
        """<table><tr><th rowspan=2>QoS</th><th colspan=2>Per user</th></tr>
<tr><th>Cores</th><th>GPUs</th></tr>
<tr><td>low</td><td rowspan=2>64</td><td>1</td></tr><tr><td>high</td><td>4</td></tr></table>"""
    )
    assert [(each.is_qos, said(each)) for each in found] == [
        (True, "<cpus=64/user <gpus=1/user"),
        (True, "<cpus=64/user <gpus=4/user"),
    ]


def test_the_sentence_before_a_table_gives_its_scope():
    limits = table("Partition|Max cores", "gpu|16")
    assert said(subjects(f"These hold per user:\n\n{limits}")[0]) == "<cpus=16/user"
    assert said(subjects(f"For each GPU you get:\n\n{limits}")[0]) == "?"


def test_a_cell_counts_and_names_its_nodes():
    (found,) = subjects(table("Count and type|Partition|Cores", "12 fat|big Note: on request|64"))
    assert (found.name, found.partitions, said(found)) == ("fat", ("big",), "count=12 cores=64")


def test_limits_belong_to_the_qos_where_a_partition_has_several():
    found = subjects(table("Partition|QoS|Max time", "gpu|brief|1h", "gpu|long|2d"))
    assert [(each.name, each.is_qos) for each in found] == [("brief", True), ("long", True)]


def test_a_word_in_lower_case_beside_a_time_limit_is_a_partition():
    found = subjects(table("Class|Max time", "devel|1h", "Interactive|2h"), "Limits")
    assert [each.partitions for each in found] == [("devel",)]


def test_host_names_show_that_a_table_is_of_nodes():
    assert len(subjects(table("Hostname|Cores|RAM", "a1|8|64 GB", "b1|16|1 TB"), "About")) == 2


def test_what_a_unit_buys_is_no_hardware():
    assert not subjects(table("Node type|Cores|Memory|GPU", "a|16|64 GB|1 A40"), "Charging")


def test_a_table_of_parts_counts_processors():
    text = table("Part|Per node|In all", "EPYC 32-core CPU|2|20", "Memory|512 GB|5 TB")
    assert said(subjects(text)[0]) == "cores=64 memory=512"


def test_nested_lists_of_nodes():
    found = subjects(
        """
        - 2 login nodes, each with:
            - 32 cores
            - 128 GB RAM
        - 6x `gpu` nodes, each with:
            - 2x 16-core EPYC
            - 256 GB RAM
            - GPUs: 4x L40S
        """
    )
    assert [(each.name, said(each)) for each in found] == [
        ("gpu nodes", "count=6 cores=32 memory=256 gpus=4 gpu_model=L40S")
    ]


def test_nested_lists_of_limits():
    text = "- short\n    - Max time: 1h\n    - Max nodes: 2\n- The gpu queue\n    - Max time: 2h"
    assert [(each.partitions, said(each)) for each in subjects(text, "Partitions")] == [
        (("short",), "<time=60 <nodes=2"),
        (("gpu",), "<time=120"),
    ]


def test_figures_survive_any_order_spelling_and_orientation():
    chance = random.Random(1)
    for _ in range(40):
        rows, expected = [], []
        hours_label = chance.random() < 0.5
        for name in ("alpha", "beta", "gamma"):
            count, each, memory, gpus, days = (chance.randint(2, n) for n in (3000, 96, 900, 8, 30))
            memory += 8
            times = (f"{days} days", f"{days}-00:00:00", f"{days * 24}:00:00", f"{days * 24}h*")
            rows.append(
                {
                    "Partition": name,
                    "Nodes": chance.choice((f"{count}", f"{count:,}", f"{count} nodes")),
                    "CPU": chance.choice(("2 x {}-core EPYC", "2x Xeon, {} cores each")).format(
                        each
                    ),
                    "RAM": chance.choice(("{} GB", "{}GiB", "**{}G**<sup>2</sup>")).format(memory),
                    "GPUs": chance.choice(("{}x H100", "{} × NVIDIA H100", "H100 ({})")).format(
                        gpus
                    ),
                    "Max time" + " (hours)" * hours_label: (
                        str(days * 24) if hours_label else chance.choice(times)
                    ),
                }
            )
            expected.append(
                f"count={count} cores={2 * each} memory={memory} gpus={gpus} gpu_model=H100 "
                f"<time={days * 1440}"
            )
        first, *labels = rows[0]
        labels = [first, *chance.sample(labels, len(labels))]
        grid = [labels, *([row[label] for label in labels] for row in rows)]
        grid = list(zip(*grid, strict=True)) if chance.random() < 0.5 else grid
        assert list(map(said, subjects(table(*map("|".join, grid))))) == expected


def test_any_cells_give_a_valid_cluster():
    chance = random.Random(2)
    labels = [label for head, _, _ in (*NODES, *LIMITS) for label in head.split("|")]
    words = [word for _, row, _ in (*NODES, *LIMITS) for word in row.replace("|", " ").split()]
    words += ["0", "0 GB", "9" * 40, "(", ")", "/", "²", "٣", "0.0", "x", "0/0", "İ", "ſ"]
    for _ in range(80):
        head = ["Partition", *chance.sample(labels, 5)]
        rows = [
            [" ".join(chance.choices(words, k=chance.randint(0, 3))) for _ in head[1:]]
            for _ in "abc"
        ]
        text = table("|".join(head), *("|".join(["p", *row]) for row in rows))
        cluster_of("orion", "slurm", subjects(text))
