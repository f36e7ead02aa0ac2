"""The one entry point of conversation, shared by the terminal and Slack."""

import threading
from collections.abc import Callable
from functools import reduce

from assistant.agent.answering.answer import abstention
from assistant.agent.answering.quoting import distinct_sources
from assistant.agent.asking import Asker, one_of, shown
from assistant.agent.language import language_of
from assistant.agent.loop import Agent
from assistant.agent.memory import Memory
from assistant.agent.notices import notices_about
from assistant.agent.reply import MAX_MESSAGE_CHARS, Message, Reply
from assistant.agent.tools.outages import CLUSTER_STATUS
from assistant.agent.tools.questions import ANSWER, DATA_RULES, SMALL_TALK
from assistant.agent.transcript import Observation, abridged, extended
from assistant.agent.turn import Turn
from assistant.cluster import notices
from assistant.cluster.actor import Actor
from assistant.errors import BatchmateError
from assistant.model.completion import Backend, Progress
from assistant.model.errors import ModelUnavailable
from assistant.search.index import Index, open_index
from assistant.search.retracted import fingerprint, retracted_at
from assistant.sites.catalogue import Site
from assistant.sites.load import load_site
from assistant.store.store import Store


class Assistant:
    """May be shared by threads. `backend` is called once, when a turn first needs the model."""

    def __init__(
        self,
        store: Store,
        backend: Callable[[], Backend],
        announce: Progress | None = None,
        idle_server: bool = False,
    ) -> None:
        self._idle_server = idle_server
        self._store = store
        self._open_backend = backend
        self._announce = announce
        self._backend: Backend | None = None
        self._indexes: dict[str, Index] = {}
        self._lock = threading.Lock()
        self._agent = Agent()

    def reply(
        self, message: Message, progress: Progress | None = None, tool: str | None = None
    ) -> Reply:
        """Take one turn, with the tool that the model picks unless one is named.

        A failure becomes a reply with `error`, except ModelUnavailable: that is raised, so that a
        surface can keep the message and try again.
        """
        try:
            return self._take_turn(message, progress or (lambda _: None), tool)
        except ModelUnavailable:
            raise
        except BatchmateError as error:
            return Reply(text=str(error), error=str(error), private=True)

    def asks_for_help(self, text: str) -> bool:
        """Of something that was said in a channel, and not to the assistant."""
        fields = {"channel post": one_of(("question", "announcement", "other talk"))}
        sorted_as = Asker(self._model).ask("post", fields, text=shown(text, 600))
        return bool(sorted_as["channel post"] == "question")

    def needs_a_link(self, text: str) -> bool:
        """Whether a message is about the person's own jobs, or about linking their account."""
        return Asker(self._model).affirms("about their own jobs or linking", text)

    def adopt(self, thread: str, actor: Actor, draft_id: str) -> None:
        """Make a stored draft, which was edited or corrected elsewhere, the thread's job."""
        draft = self._store.drafts.get(actor.owner, draft_id)
        memory = self._memory(thread, actor.owner, draft.site)
        memory.draft_id, memory.work, memory.private = draft_id, None, True
        memory.held = None
        self._store.threads.save_state(thread, actor.owner, memory.model_dump(mode="json"))

    def _take_turn(self, message: Message, progress: Progress, tool: str | None) -> Reply:
        if not message.text.strip():
            raise BatchmateError("The message is empty. Ask a question, or describe a job.")
        if len(message.text) > MAX_MESSAGE_CHARS:
            raise BatchmateError(
                f"That message is over the limit of {MAX_MESSAGE_CHARS:,} characters. Send the "
                "part that matters, or give a whole log to `batchmate why`."
            )
        site, owner = load_site(message.site), message.actor.owner
        memory = self._memory(message.thread, owner, site.name)
        if message.private and not memory.private:
            # Saved at once: a turn that fails may already have changed the thread's draft.
            memory.private = True
            self._store.threads.save_state(message.thread, owner, memory.model_dump(mode="json"))
        memory.language = language_of(message.text, memory.language)
        previous_question, memory.question = memory.question, None
        suggestion, memory.suggestion = memory.suggestion, None
        file_to_replace, memory.file_to_replace = memory.file_to_replace, None
        posted = notices.current(self._store, site)
        message = message.replace(avoid=(*message.avoid, *notices.outages(posted)))
        turn = Turn(
            message=message,
            site=site,
            store=self._store,
            memory=memory,
            asker=Asker(self._model),
            index=self._index(site),
            progress=progress,
            previous_question=previous_question,
            suggestion=suggestion,
            file_to_replace=file_to_replace,
            tool=tool,
        )
        self._agent.run(turn)
        reply = _unless_retracted(turn, _reply_of(turn))
        steps = tuple(Observation(tool=use.name, result=use.result) for use in reply.tools)
        memory.transcript = extended(memory.transcript, turn.exchange.replace(steps=steps))
        memory.private |= reply.private
        private = message.private or (memory.private and not _stands_alone(turn, reply))
        reply = reply.replace(clusters=_clusters(turn, reply), private=private or reply.private)
        reply = reply.replace(notices=notices_about(message.text, reply, site, posted))
        memory.clusters = reply.clusters or memory.clusters
        threads = self._store.threads
        with self._store.db.transaction():
            threads.save_state(message.thread, owner, memory.model_dump(mode="json"))
            threads.add_turn(message.thread, owner, "user", message.text)
            threads.add_turn(message.thread, owner, "assistant", reply.text)
        return reply

    def _memory(self, thread: str, owner: str, site: str) -> Memory:
        """A thread that moves to another site starts afresh."""
        state = self._store.threads.state(thread, owner)
        fresh = Memory(site=site, private=False)
        return Memory.model_validate(state) if state.get("site") == site else fresh

    def _model(self) -> Backend:
        with self._lock:
            self._backend = self._backend or self._open_backend()
            return self._backend

    def _index(self, site: Site) -> Index:
        key = str(site.folder)
        if key not in self._indexes:
            self._indexes.setdefault(key, open_index(site, None, self._announce, self._idle_server))
        return self._indexes[key]


def _reply_of(turn: Turn) -> Reply:
    """What the tools that helped have to say, or else the first that was tried."""
    helpful = [step.reply for step in turn.steps if step.helped] or [turn.steps[0].reply]
    uses = (step.use.replace(result=abridged(step.reply.text)) for step in turn.steps)
    return reduce(_followed_by, helpful).replace(tools=tuple(uses))


def _unless_retracted(turn: Turn, reply: Reply) -> Reply:
    """For what code worked out. A quote is withheld before it is given."""
    may_be = not (reply.job or reply.approval or reply.unused or reply.chatter or reply.wants_staff)
    if may_be and fingerprint(reply.text) in retracted_at(turn.site):
        return abstention(turn, withdrawn=True).replace(tools=reply.tools)
    return reply


def _followed_by(first: Reply, then: Reply) -> Reply:
    return first.replace(
        text=first.text if then.approval else f"{first.text}\n\n{then.text}",
        sources=distinct_sources(first.sources + then.sources),
        job=None if then.unused else then.job or first.job,
        failure=first.failure or then.failure,
        unused=then.unused,
        approval=then.approval,
        private=first.private or then.private,
        wants_staff=first.wants_staff or then.wants_staff,
    )


def _stands_alone(turn: Turn, reply: Reply) -> bool:
    """Whether it comes of this message and the site's pages, with nothing that was remembered."""
    used = {tool.name for tool in reply.tools}
    narrowed = len(turn.site.clusters) > 1 and turn.memory.clusters
    plain = {ANSWER.name, DATA_RULES.name, SMALL_TALK.name, CLUSTER_STATUS.name}
    return used <= plain and not (turn.previous_question or narrowed or turn.used_profile)


def _clusters(turn: Turn, reply: Reply) -> tuple[str, ...]:
    named = {name for kind, name in turn.topics.named_in(turn.words) if kind == "cluster"}
    chosen = [each.cluster for each in (reply.job, reply.recommendation) if each]
    mentioned = [cluster.name for cluster in turn.site.clusters if cluster.name.lower() in named]
    return tuple(dict.fromkeys([*chosen, *reply.clusters, *mentioned]))
