import io

import pypdf
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject

from assistant.documents.conditions import Conditions
from assistant.documents.includes import Includes
from assistant.documents.markdown import read_markdown
from assistant.documents.rst import read_rst
from assistant.documents.tree import open_tree
from assistant.search.importing import read_page

TABS = {
    "mkdocs.md": '# T\n=== "Ash"\n    One day.\n\n=== "Elm"\n\n    Two days.\n',
    "blocks.md": "# T\n/// tab | Ash\nOne day.\n///\n\n/// tab | Elm\nTwo days.\n///\n",
    "myst.md": (
        "# T\n````{tab-set}\n```{tab-item} Ash\n:sync: a\nOne day.\n```\n"
        ":::{tab-item} Elm\nTwo days.\n:::\n````\n"
    ),
    "docusaurus.mdx": (
        "import Tabs from '@theme/Tabs';\n\n# T\n<Tabs>\n  <TabItem value='a' label='Ash'>\n"
        "    One day.\n  </TabItem>\n  <TabItem value='Elm'>Two days.</TabItem>\n</Tabs>\n"
    ),
    "hugo.md": (
        '+++\ntitle = "T"\n+++\n{{< tabs >}}\n{{% tab "Ash" %}}\nOne day.\n{{% /tab %}}\n'
        '{{% tab title="Elm" %}}\nTwo days.\n{{% /tab %}}\n{{< /tabs >}}\n'
    ),
    "gitbook.md": (
        '# T\n{% tabs %}\n{% tab title="Ash" %}\nOne day.\n{% endtab %}\n'
        '{% tab title="Elm" %}\nTwo days.\n{% endtab %}\n{% endtabs %}\n'
    ),
    "sphinx.rst": (
        "T\n====\n\n.. tabs::\n\n   .. group-tab:: Ash\n\n      One day.\n\n"
        "   .. tab:: Elm\n      :sync: e\n\n      Two days.\n"
    ),
    "saved.html": (
        "<nav>Home</nav><main><h1>T<a class=headerlink>¶</a></h1><div role=tablist>"
        "<button role=tab>Ash</button><button role=tab>Elm</button></div>"
        "<div role=tabpanel>One day.</div><div role=tabpanel hidden>Two days.</div></main>"
    ),
}
TABLES = {
    "pipes.md": "# T\n| Queue | Time |\n|-|-|\n| ash | 1 h |\n| elm | 2 h |\n",
    "short-rule.md": "# T\n\n| Queue | Time |\n| --- |\n| ash | 1 h |\n| elm | 2 h |\n",
    "list.md": (
        "# T\n```{list-table}\n:header-rows: 1\n\n* - Queue\n  - Time\n* - ash\n  - 1 h\n"
        "* - elm\n  - 2 h\n```\n"
    ),
    "csv.md": "# T\n```{csv-table}\n:header: Queue, Time\nash, 1 h\nelm, 2 h\n```\n",
    "ruled.md": (
        "# T\n:::{list-table}\n-----\nheader-rows: 1\n-----\n\n* - Queue\n  - Time\n* - ash\n"
        "  - 1 h\n* - elm\n  - 2 h\n:::\n"
    ),
    "file.md": "# T\n```{csv-table}\n:file: rows.csv\n:header-rows: 1\n```\n",
    "csv.rst": "T\n====\n\n.. csv-table::\n   :file: rows.csv\n   :header-rows: 1\n",
    "simple.rst": (
        "T\n====\n\n===== ====\nQueue Time\n===== ====\nash   1 h\nelm   2 h\n===== ====\n"
    ),
    "bold.html": (
        "<h1>T</h1><table><tr><td><b>Queue</b></td><td><b>Time</b></td></tr>"
        "<tr><td>ash</td><td>1 h</td></tr><tr><td>elm</td><td>2 h</td></tr></table>"
    ),
}
HIDDEN = {
    "html.md": "# T\nNow 2 days.\n<!-- It was 9.\n\n```\n9\n```\n\n-->\n",
    "liquid.md": "# T\nNow 2 days. {% comment %}\nIt was 9.\n{% endcomment %}\n",
    "mdx.mdx": "# T\n{/* It was 9. */}\nNow 2 days.\n",
    "struck.md": "# T\nNow ~~9~~ 2 days.\n",
    "myst.md": "# T\n% It was 9.\n(label)=\nNow 2 days.\n\n```{toctree}\npage9\n```\n",
    "comment.rst": "T\n====\n\n.. It was\n   9.\n\nNow 2 days.\n\n.. toctree::\n\n   page9\n",
    "style.html": "<h1>T</h1>Now 2 days.<p style='display: none'>9</p><footer>9</footer><!--9-->",
}


@pytest.mark.parametrize("name", TABS)
def test_tabs_keep_their_labels(read, name):
    assert read({name: TABS[name]}) == [("T > Ash", "One day."), ("T > Elm", "Two days.")]


@pytest.mark.parametrize("name", TABLES)
def test_every_row_has_its_headers(read, name):
    passages = read({name: TABLES[name], "rows.csv": "Queue,Time\nash,1 h\nelm,2 h\n"})
    assert passages == [("T", "Queue: ash; Time: 1 h\nQueue: elm; Time: 2 h")]


@pytest.mark.parametrize(
    ("arguments", "is_read"), [("", True), (", na_filter=False", True), (", usecols=[0]", False)]
)
def test_a_csv_macro_is_read_unless_it_selects(read, arguments, is_read):
    page = f"# T\nSee:\n\n{{{{ read_csv('rows.csv'{arguments}) }}}}\n"
    files = {"docs/a.md": page, "mkdocs.yml": "", "docs/rows.csv": "Queue,Time\nash,1 h\n"}
    assert ("Queue: ash; Time: 1 h" in str(read(files))) == is_read


@pytest.mark.parametrize("name", HIDDEN)
def test_comments_and_navigation_are_dropped(read, name):
    assert read({name: HIDDEN[name], "conf.py": ""}) == [("T", "Now 2 days.")]


def test_merged_cells_are_repeated(read):
    html = (
        "<h1>T</h1><table><tr><th>Cluster</th><th>Queue</th></tr>"
        "<tr><td rowspan=2>oak</td><td>ash</td></tr><tr><td>elm</td></tr></table>"
    )
    assert read({"a.html": html})[0][1] == "Cluster: oak; Queue: ash\nCluster: oak; Queue: elm"


def test_boxes_nest_and_code_is_kept_as_written(read):
    page = """
        # T
        ## Quota
        ??? question "Why is my home full?"
            Look:
            ```bash
            du -sh <!-- x --> {{ y }} {% z %}
            ```

            !!! warning

                It is slow.

                ```
                nice du
                ```

            Use <name>, see [the guide][elsewhere].

            ```
            quota
            ```
    """
    text = (
        "Look:\n```\ndu -sh <!-- x --> {{ y }} {% z %}\n```\nWarning: It is slow.\n"
        "```\nnice du\n```\nUse <name>, see the guide.\n```\nquota\n```"
    )
    assert read({"a.md": page}) == [("T > Quota > Why is my home full?", text)]


def test_sphinx_roles_notes_and_code(read):
    page = """
        :orphan:

        T
        ====

        .. note:: See :doc:`the guide </x/y>` and run :command:`quota`.

        .. code-block:: slurm
           :linenos:

           #SBATCH --mem=1G
    """
    text = "See the guide and run `quota`.\n```\n#SBATCH --mem=1G\n```"
    assert read({"a.rst": page}) == [("T", text)]


@pytest.mark.parametrize(
    "files",
    [
        {"docs/a.md": "Ask {{ help.desk }}.", "mkdocs.yml": "extra:\n  help: {desk: Ada}\n"},
        {"a.md": "Ask {{ site.desk }}.", "_config.yml": "desk: Ada\n"},
        {"a.md": "Ask {{ desk }}.", "conf.py": "myst_substitutions = {'desk': 'Ada'}\n"},
        {"a.rst": "Ask |desk|.", "conf.py": 'rst_epilog = """\n.. |desk| replace:: Ada\n"""\n'},
        {"a.rst": "Ask |desk|.\n\n.. |desk| replace:: Ada\n"},
        {"a/b.rst": ".. include:: /parts/c.inc\n", "parts/c.inc": "Ask Ada.\n"},
        {"a.md": "```{include} c.inc\n:start-after: here\n```", "c.inc": "No.\nhere\nAsk Ada.\n"},
        {"docs/a.md": '--8<-- "parts/c.md"', "parts/c.md": "---\ntitle: C\n---\nAsk Ada.\n"},
        {"a.md": "{% include c.md %}", "_includes/c.md": "Ask Ada.\n"},
        {"a.md": '--8<-- "gone.md"\n--8<-- "b.md"', "b.md": 'Ask Ada.\n--8<-- "a.md"'},
    ],
)
def test_substitutions_and_includes(read, files):
    assert [text for _, text in read(files)] == ["Ask Ada."]


@pytest.mark.parametrize(
    ("page", "settings_file", "url"),
    [
        (
            "docs/run/gpu.md",
            {"mkdocs.yml": "site_url: https://d.example/\nx: !!python/name:os.getcwd\n"},
            "https://d.example/run/gpu/#gpus-time",
        ),
        (
            "doc/run/gpu.md",
            {"doc/conf.py": "html_baseurl = 'https://d.example/en/'"},
            "https://d.example/en/run/gpu.html#gpus-time",
        ),
        (
            "content/Run/_index.md",
            {"hugo.toml": "baseURL = 'https://d.example/'"},
            "https://d.example/run/#gpus--time",
        ),
        (
            "docs/01-run/gpu.md",
            {"docusaurus.config.js": "url: 'https://d.example',\nbaseUrl: '/hpc/',"},
            "https://d.example/hpc/docs/run/gpu/#gpus--time",
        ),
        (
            "_guides/gpu.md",
            {"_config.yml": "url: https://d.example\ncollections: {guides: {output: true}}"},
            "https://d.example/guides/gpu.html#gpus--time",
        ),
        ("gpu.md", {"mkdocs.yml": "site_url: 'javascript:alert(1)'"}, None),
    ],
)
def test_passages_link_to_their_published_section(tree, page, settings_file, url):
    folder = tree({page: "# T\n## GPUs & time\nText.\n"} | settings_file)
    assert read_page(open_tree(folder), page).passages[0].url == url


@pytest.mark.parametrize(
    ("head", "url"),
    [
        ("<link rel=canonical href='https://e.example/b'>", "https://e.example/b"),
        ("<link rel=canonical href='/b'>", "https://d.example/a.html"),
        ("---\npermalink: /b/\n---\n", "https://d.example/b/"),
    ],
)
def test_the_address_of_an_html_page(tree, head, url):
    folder = tree({"a.html": f"{head}<p>Text.</p>"})
    assert read_page(open_tree(folder, "https://d.example"), "a.html").passages[0].url == url


def test_a_sphinx_directive_may_have_capitals(read):
    assert read({"a.rst": ".. Code-Block:: bash\n\n   ls  -l\n"}) == [("A", "```\nls  -l\n```")]


def test_pdf_pages_are_read_and_linked(tree):
    writer = pypdf.PdfWriter()
    page = writer.add_blank_page(300, 300)
    names = {"/Type": "/Font", "/Subtype": "/Type1", "/BaseFont": "/Helvetica"}
    font = DictionaryObject({NameObject(key): NameObject(name) for key, name in names.items()})
    fonts = DictionaryObject({NameObject("/F"): font})
    page[NameObject("/Resources")] = DictionaryObject({NameObject("/Font"): fonts})
    content = DecodedStreamObject()
    content.set_data(b"BT /F 12 Tf 20 200 Td (Scratch holds 5 TB.) Tj ET")
    page.replace_contents(content)
    writer.add_outline_item(title="Storage", page_number=0)
    writer.write(data := io.BytesIO())
    folder = tree({"user-guide.pdf": data.getvalue()})
    (passage,) = read_page(open_tree(folder, "https://d.example"), "user-guide.pdf").passages
    assert (passage.path, passage.text) == ("User guide > Storage > Page 1", "Scratch holds 5 TB.")
    assert passage.url == "https://d.example/user-guide.pdf#page=1"


def test_a_long_table_repeats_its_introduction(read):
    rows = "".join(f"| q{n} | {n} hours |\n" for n in range(60))
    passages = read({"a.md": f"On oak the limits are:\n\n| Queue | Time |\n|-|-|\n{rows}"})
    assert len(passages) > 2
    assert all(text.startswith("On oak the limits are:\nQueue: q") for _, text in passages)


_MARKUP = ["```", "```{note}", ":::", "!!! a", '=== "b"', "<!--", "{% tab %}", "<div>", "| a |"]
_MARKUP += ["|-|", "- ", "    ", ".. note::", ".. x:: y", "====", ":r:`", "`", "\x1b[2J", "word"]


@settings(max_examples=60)
@given(st.lists(st.sampled_from([*_MARKUP, "\n", "\n", "\n\n"]), max_size=25).map("".join))
def test_any_markup_is_read(tmp_path_factory, markup):
    folder = tmp_path_factory.getbasetemp()
    text = f"First words.\n\n{markup}"
    for document in (
        read_markdown(text),
        read_rst(text, Includes(folder, folder / "a"), {}, Conditions()),
    ):
        assert document.blocks[0].text == "First words."
        assert not any("\x1b" in block.text for block in document.blocks)


@pytest.mark.parametrize(
    ("name", "source", "passage"),
    [
        ("a.md", '=== "Ash"\n\n\n    Load it.', ("A > Ash", "Load it.")),
        ("a.md", "-   :material-cog: Tools\n\n    Load it.", ("A", "- Tools\nLoad it.")),
        ("a.rst", "Load |br| it.", ("A", "Load it.")),
        ("a.rst", ".. code-tab:: bash Ash\n\n   ls", ("A > Ash", "```\nls\n```")),
    ],
)
def test_markup_leaves_its_labels_and_no_debris(read, name, source, passage):
    assert read({name: source}) == [passage]
