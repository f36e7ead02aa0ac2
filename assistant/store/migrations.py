"""The schema. A change is a new numbered entry at the end; a released one is never edited."""

from collections.abc import Sequence

from assistant.store import slack_schema

FORMAT = 1

# Every `at` is in seconds since the epoch.
_INITIAL = (
    """CREATE TABLE turns (
        id INTEGER PRIMARY KEY, thread TEXT NOT NULL, owner TEXT NOT NULL,
        role TEXT NOT NULL, text TEXT NOT NULL, at REAL NOT NULL)""",
    "CREATE INDEX turns_by_thread ON turns (thread, id)",
    """CREATE TABLE thread_states (
        thread TEXT, owner TEXT, state TEXT NOT NULL, at REAL NOT NULL,
        PRIMARY KEY (thread, owner))""",
    """CREATE TABLE profiles (
        owner TEXT, site TEXT, profile TEXT NOT NULL, PRIMARY KEY (owner, site))""",
    """CREATE TABLE drafts (
        id TEXT PRIMARY KEY, owner TEXT NOT NULL, draft TEXT NOT NULL, at REAL NOT NULL)""",
    """CREATE TABLE approvals (
        id TEXT PRIMARY KEY, owner TEXT NOT NULL, draft_id TEXT, state TEXT NOT NULL,
        approval TEXT NOT NULL, at REAL NOT NULL)""",
    "CREATE INDEX approvals_by_owner ON approvals (owner, at)",
    "CREATE INDEX approvals_by_draft ON approvals (draft_id)",
    """CREATE TABLE audit (
        id INTEGER PRIMARY KEY, at REAL NOT NULL, owner TEXT NOT NULL, unix_user TEXT,
        action TEXT NOT NULL, approval_id TEXT, detail TEXT NOT NULL)""",
    "CREATE INDEX audit_by_action ON audit (action, at)",
    "CREATE TABLE switches (name TEXT PRIMARY KEY, value TEXT NOT NULL)",
    """CREATE TABLE snapshots (
        owner TEXT, key TEXT, value TEXT, taken_at REAL, error TEXT, at REAL NOT NULL,
        PRIMARY KEY (owner, key))""",
    """CREATE TABLE watched (
        owner TEXT, key TEXT, seen TEXT NOT NULL, PRIMARY KEY (owner, key))""",
    """CREATE TABLE events (
        id INTEGER PRIMARY KEY AUTOINCREMENT, owner TEXT NOT NULL, site TEXT NOT NULL,
        event TEXT NOT NULL, at REAL NOT NULL)""",
)

_SLACK_REPLIES = """
UPDATE slack_answers SET body = json_set(
    json_remove(
        body, '$.text', '$.sources', '$.kind', '$.answered', '$.scripts', '$.draft_id', '$.drafted'
    ),
    '$.proposed', json(json_extract(body, '$.scripts')),
    '$.reply', json_object(
        'text', json_extract(body, '$.text'),
        'abstained', json(CASE WHEN json_extract(body, '$.answered') THEN 'false' ELSE 'true' END),
        'sources', json((
            SELECT json_group_array(json_object(
                'title', json_extract(value, '$[0]'), 'url', nullif(json_extract(value, '$[1]'), '')
            )) FROM json_each(body, '$.sources')
        )),
        'tools', json(CASE WHEN json_extract(body, '$.kind') IN ('', 'other') THEN '[]' ELSE
            json_array(json_object('name', json_extract(body, '$.kind'), 'arguments', json('{}')))
        END),
        'job', json(CASE WHEN json_array_length(body, '$.scripts') THEN json_object(
            'draft_id', json_extract(body, '$.draft_id'),
            'script', coalesce(json_extract(body, '$.drafted'), json_extract(body, '$.scripts[0]')),
            'cluster', coalesce((
                SELECT json_extract(draft, '$.cluster') FROM drafts
                WHERE id = json_extract(body, '$.draft_id')
            ), '')
        ) END)
    )
)"""

_HAS_ITS_DRAFT = """
    json_extract(state, '$.work.kind') = 'draft' AND thread_states.owner = drafts.owner
    AND json_extract(state, '$.draft_id') = drafts.id
    AND json_extract(state, '$.work.script') = json_extract(draft, '$.script')"""
# A drafted job moves from its thread into its draft. The last exchange starts the transcript.
_TRANSCRIPTS = (
    f"""UPDATE drafts SET draft = (
        SELECT json_set(
            draft,
            '$.request', json(json_extract(state, '$.work.request')),
            '$.result', json(json_remove(json_extract(state, '$.work'), '$.request', '$.script'))
        ) FROM thread_states WHERE {_HAS_ITS_DRAFT}
    ) WHERE EXISTS (SELECT 1 FROM thread_states WHERE {_HAS_ITS_DRAFT})""",
    f"""UPDATE thread_states SET state = json_remove(state, '$.work')
    WHERE EXISTS (SELECT 1 FROM drafts WHERE {_HAS_ITS_DRAFT})""",
    """WITH last AS (
        SELECT thread, owner, role, substr(text, 1, 300) AS text, max(id)
        FROM turns GROUP BY thread, owner, role
    ), exchanges AS (
        SELECT thread, owner, asked.text AS said, answered.text AS result
        FROM last AS asked JOIN last AS answered USING (thread, owner)
        WHERE asked.role = 'user' AND answered.role = 'assistant'
    )
    UPDATE thread_states SET state = coalesce((
        SELECT json_set(state, '$.transcript', json_array(json_object(
            'text', said,
            'steps', json_array(json_object('result', result, 'tool', CASE
                WHEN json_extract(state, '$.question') IS NOT NULL THEN 'answer_question'
                WHEN json_extract(state, '$.work.kind') = 'recommendation' THEN 'choose_cluster'
                ELSE 'draft_job'
            END))
        ))) FROM exchanges
        WHERE exchanges.thread = thread_states.thread AND exchanges.owner = thread_states.owner
    ), state) WHERE state != '{}'""",
)

MIGRATIONS: dict[str, Sequence[str]] = {
    "001_initial": _INITIAL,
    "002_slack": slack_schema.STATEMENTS,
    "003_slack_refusals": ("ALTER TABLE slack_outbox ADD COLUMN refused TEXT",),
    "004_slack_kinds": (
        "UPDATE slack_outbox SET kind = 'placeholder' WHERE kind = 'sign'",
        "UPDATE slack_outbox SET kind = 'ephemeral' WHERE kind = 'whisper'",
    ),
    "005_slack_replies": (_SLACK_REPLIES,),
    "006_transcripts": _TRANSCRIPTS,
    "007_slack_failures": (
        """CREATE TABLE slack_failures (
            user TEXT NOT NULL, site TEXT NOT NULL, subject TEXT NOT NULL, cause TEXT,
            private INTEGER NOT NULL, created REAL NOT NULL, PRIMARY KEY (user, site, subject))""",
    ),
}
