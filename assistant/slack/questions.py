"""Taking one question through the assistant, and choosing who gets to see the reply."""

import logging
import re
import time
from pathlib import Path

from assistant.agent.memory import Memory
from assistant.agent.notices import notices_about
from assistant.agent.reply import MAX_MESSAGE_CHARS, Message, Reply
from assistant.cluster import notices
from assistant.errors import BatchmateError
from assistant.files import decode
from assistant.model.errors import ModelUnavailable
from assistant.slack import (
    api,
    blocks,
    calling,
    commands,
    failures,
    intake,
    jobs,
    linking,
    markup,
    threads,
)
from assistant.slack.admin import answers_paused, owner_of
from assistant.slack.answers import Answer
from assistant.slack.context import BotContext
from assistant.slack.staff import NO_STAFF
from assistant.slack.tasks import Attachment, Later, Question
from assistant.store import slack_people, slack_queue
from assistant.submission.describe import describe_approval
from assistant.text import mask_secrets, printable
from assistant.wording import fenced

log = logging.getLogger(__name__)

MAX_FILES = 3
PATIENCE_S = 12 * 3600
_FILE_CHARS = MAX_MESSAGE_CHARS * 6 // 10
_MODEL_DOWN = "My language model is not answering. I am keeping your question, and will reply here."


def answer_question(ctx: BotContext, question: Question, asked_at: float) -> None:
    if question.doubtful and _asks_for_help(ctx, question, asked_at):
        question = question.model_copy(update={"doubtful": False})
        with ctx.transaction() as db:
            threads.turn_to(db, question.place, question.user)
        if question.has_placeholder:
            intake.show_placeholder(ctx, question, intake.WORKING)
    is_silent = question.doubtful or _must_be_quiet(ctx, question)
    reply = None if is_silent else _reply(ctx, question, asked_at)
    if reply is None or (question.overheard and reply.chatter):
        settle(ctx, question, None, asked_at)
        return
    if calling.is_only_a_call(reply):
        # It is shown only where nobody can be called, and holds nothing but the site's contacts.
        contacts = reply.replace(text=f"{NO_STAFF} {reply.text}", private=False)
        settle(ctx, question, _answer_to(question, contacts).changed(question=""), asked_at)
        return
    answer = _as_answer(ctx, question, reply)
    # An approval names the person's folder, account and jobs.
    if (reply.private or reply.approval) and not question.place.is_private:
        answer = answer.moved_to_owner()
    if answer.draft_id and not answer.approval_id:
        answer = answer.changed(**jobs.offer(ctx, answer))
    settle(ctx, question, answer, asked_at)


def _asks_for_help(ctx: BotContext, question: Question, asked_at: float) -> bool:
    try:
        return not _must_be_quiet(ctx, question) and ctx.assistant.asks_for_help(question.text)
    except ModelUnavailable:
        _wait_for_the_model(ctx, question, time.time() - asked_at)
        return False


def apologise(ctx: BotContext, question: Question, asked_at: float) -> None:
    """For a question that the bot itself failed on."""
    sorry = Reply(text="Something went wrong on my side. Please ask a person.", abstained=True)
    settle(ctx, question, _answer_to(question, sorry), asked_at)


def settle(ctx: BotContext, question: Question, answer: Answer | None, asked_at: float) -> None:
    """Close the task and queue its message in one step, so that a crash cannot part the two."""
    with ctx.transaction() as db:
        if not slack_queue.finish(db, question.key):
            ctx.store.erase(owner_of(question.user))  # erased while the model was at work
            return
        if answer is None or _must_be_quiet(ctx, question):
            ctx.withdraw(question.key)
            outcome = "silent"
        else:
            outcome = _deliver(ctx, question, answer)
            private = answer.place.is_private
            failures.record(db, answer.user, answer.site, answer.reply.failure, private)
    ctx.metrics.questions.labels(outcome).inc()
    ctx.metrics.answer_seconds.observe(time.time() - asked_at)
    log.info("question", extra={"task": question.key, "user": question.user, "outcome": outcome})


def _deliver(ctx: BotContext, question: Question, answer: Answer) -> str:
    if answer.reply.wants_staff and ctx.staff:
        calling.call_staff(ctx, question)
        if calling.is_only_a_call(answer.reply):
            ctx.withdraw(question.key)
            return "staff"
    private = answer.share_to is not None
    unasked_on_trial = question.overheard and question.on_trial
    if question.doubtful or (private and unasked_on_trial):
        ctx.show(answer.changed(state="withheld"))
        return "silent"
    if private:
        ctx.show(answer)
        pointer = blocks.say("My answer is private, so it goes to you in a direct message.")
        ctx.post(question.key, question.user, question.place, pointer)
    elif question.on_trial:
        ctx.show(answer.changed(state="review"))
        if question.has_placeholder:
            waiting = blocks.say("The staff will look at my answer before it appears here.")
            ctx.post(question.key, question.user, question.place, waiting)
        return "review"
    else:
        ctx.show(answer)
    return "answered" if answer.answered else "unanswered"


def _must_be_quiet(ctx: BotContext, question: Question) -> bool:
    """Staff may join the thread, or pause the bot, while a question waits."""
    if not question.overheard:
        return False
    with ctx.transaction() as db:
        joined = slack_people.in_thread(db, *question.place, "staff")
    return bool(joined) or answers_paused(ctx.store)


def _reply(ctx: BotContext, question: Question, asked_at: float) -> Reply:
    if answers_paused(ctx.store):
        return Reply(text="The staff have paused my answers for now.", abstained=True)
    if not question.files and re.fullmatch(r"(?:help)?\W*", question.text, re.IGNORECASE):
        return Reply(text=commands.HELP, chatter=True)
    if question.text.lower() == "link":
        return Reply(text=linking.HOW_TO)
    site = ctx.sites.get(question.site)
    folder = jobs.remembered_folder(ctx, question.user, site.name)
    try:
        message = Message(
            thread=question.conversation,
            site=str(site.folder),
            text=_with_files(ctx, question),
            actor=ctx.actor(question.user, site.name),
            folder=Path(folder) if folder else None,
            private=question.place.is_private,
        )
        reply = ctx.assistant.reply(message)
    except ModelUnavailable:
        return _wait_for_the_model(ctx, question, time.time() - asked_at)
    except BatchmateError as error:
        return Reply(text=str(error), error=str(error))
    ctx.model_answers = True
    return reply


def _wait_for_the_model(ctx: BotContext, question: Question, age_s: float) -> Reply:
    log.warning("the model is not answering", extra={"task": question.key})
    ctx.model_answers = False
    if age_s > PATIENCE_S:
        return Reply(text="My language model is still not answering. Sorry.", abstained=True)
    if question.has_placeholder:
        intake.show_placeholder(ctx, question, _MODEL_DOWN)
    raise Later(min(60, 1 + age_s / 2))


def _with_files(ctx: BotContext, question: Question) -> str:
    """Screenshots and the like are passed over when there are words to go on."""
    files = [file for file in question.files if not _is_media(file) or not question.text]
    if len(files) > MAX_FILES:
        raise BatchmateError(f"I read at most {MAX_FILES} files at once. Send fewer, please.")
    parts = [question.text]
    for file in files:
        text = _read(ctx, file, _FILE_CHARS // len(files))
        parts.append(fenced(text.removesuffix("\n")))
    return "\n".join(parts).strip()


def _is_media(file: Attachment) -> bool:
    return file.media_type.startswith(("image/", "video/", "audio/"))


def _read(ctx: BotContext, file: Attachment, max_chars: int) -> str:
    """A long log is read by its ends. A script is read whole, or refused."""
    name = markup.shorten(file.name, 80)
    if _is_media(file):
        raise BatchmateError("I cannot read pictures or recordings. Paste the text, please.")
    api.refuse_if_large(ctx.settings, file.size_bytes, name)
    text = decode(api.download(ctx.settings, file.url, name), name).text
    if len(text) <= max_chars:
        return text
    if text.startswith("#!") or re.search(r"(?m)\A(?:.*\n){0,5}#(?:SBATCH|BSUB)", text):
        raise BatchmateError(
            f"{name} is over my limit of {max_chars:,} characters for a script. "
            "Run `batchmate check` on it on the cluster."
        )
    return f"{text[: max_chars // 5]}\n[…]\n{text[-max_chars * 4 // 5 :]}"


def _answer_to(question: Question, reply: Reply) -> Answer:
    """The tools' arguments are left out: they hold the person's words, unmasked."""
    tools = tuple(tool.replace(arguments={}, result="") for tool in reply.tools)
    asked = question.text or ", ".join(file.name for file in question.files)
    return Answer(
        key=question.key,
        user=question.user,
        site=question.site,
        conversation=question.conversation,
        place=question.place,
        question="" if reply.chatter else markup.shorten(mask_secrets(printable(asked)), 1000),
        reply=reply.replace(approval=None, tools=tools),
    )


def _as_answer(ctx: BotContext, question: Question, reply: Reply) -> Answer:
    site = ctx.sites.get(question.site)
    answer = _answer_to(question, reply).changed(
        status=linking.hint(ctx, question) if reply.tools and not reply.chatter else "",
        notices=notices_about(question.text, reply, site, notices.current(ctx.store, site)),
    )
    if answer.draft_id:
        state = ctx.store.threads.state(question.conversation, owner_of(question.user))
        memory = Memory.model_validate(state)
        answer = answer.changed(after_drafts=memory.earlier_draft_ids, after_job=memory.after_job)
    if reply.approval is None:
        return answer
    # The card words the approval itself, and changes those words when it is settled.
    rest = reply.text.removesuffix(describe_approval(reply.approval)).strip()
    answer = answer.changed(reply=answer.reply.replace(text=rest))
    return jobs.with_approval(ctx, answer, reply.approval)
